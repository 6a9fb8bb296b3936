// Starts the real daemon for a test:
//
//     const daemon = await startDaemon({ args: ['--token', 'secret'] });
//     await fetch(`${daemon.url}/api/v1/sessions`, { headers: daemon.headers });
//     await daemon.stop();

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BINARY = resolve(ROOT, process.env.LIFED_BINARY ?? 'build/lifed');

const PATIENCE_MS = 30_000;
const SANITIZER_REPORT = /Sanitizer|runtime error:/;

const running = new Set();
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')));

/** This process's environment without the variables that would configure the daemon. */
export function cleanEnvironment() {
  return Object.fromEntries(Object.entries(process.env).filter(([key]) => !/^LIFED_/.test(key)));
}

/** Polls until `check` gives something truthy, and returns that. */
export async function until(check, what = String(check)) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const result = await check();
    if (result) {
      return result;
    }
    assert.ok(Date.now() < deadline, `Gave up waiting for ${what}`);
    await sleep(5);
  }
}

class Daemon {
  /** The first line's link, as printed. */
  link;
  /** Where it listens, such as http://127.0.0.1:40123, with no slash at the end. */
  url;
  port = 0;
  /** The owner's token, or null. */
  token = null;
  /** Standard error so far, across restarts. */
  log = '';
  #options;
  #child;
  #exit;
  #killed = false;

  constructor(options) {
    this.#options = options;
  }

  get pid() {
    return this.#child.pid;
  }

  /** The headers that make a request the owner's. */
  get headers() {
    return this.token ? { Authorization: `Bearer ${this.token}` } : {};
  }

  async start() {
    const { args = [], data = ':memory:', env = {} } = this.#options;
    const all = ['--port', String(this.port), ...(data ? ['--data', data] : []), ...args];
    const child = spawn(BINARY, all, { env: { ...cleanEnvironment(), ...env } });
    this.#child = child;
    this.#killed = false;
    running.add(child);
    this.#exit = once(child, 'close').finally(() => running.delete(child));
    const logStart = this.log.length;
    child.stderr.setEncoding('utf8').on('data', (text) => (this.log += text));

    const [line] = await Promise.race([
      once(createInterface({ input: child.stdout }), 'line'),
      this.#exit.then(([code]) => assert.fail(`lifed exited with ${code}:\n${this.log}`)),
    ]);
    this.link = line.match(/https?:\/\/\S+/)[0];
    this.token = new URLSearchParams(new URL(this.link).hash.slice(1)).get('token');
    // With --public-url the link names the proxy, so the address comes from the log.
    const [, url, port] = await until(() =>
      this.log.slice(logStart).match(/reachable at (http:\S+:(\d+))\//),
    );
    this.url = url;
    this.port = Number(port);
    return this;
  }

  /** Ends it by signal, and fails unless it exits cleanly. It may be called again. */
  async stop(signal = 'SIGTERM') {
    this.#child.kill(signal);
    const timer = setTimeout(() => this.#child.kill('SIGKILL'), PATIENCE_MS);
    const [code, endedBy] = await this.#exit;
    clearTimeout(timer);
    const report = this.log.search(SANITIZER_REPORT);
    assert.ok(report < 0, this.log.slice(Math.max(0, report - 200)));
    assert.ok(this.#killed || code === 0, `lifed ended with ${code ?? endedBy}:\n${this.log}`);
  }

  /** Like kill -9. */
  async kill() {
    this.#killed = this.#child.exitCode === null;
    await this.stop('SIGKILL');
  }

  /** Stops it if it runs, and starts it on the same port with any options replaced. */
  async restart(options = {}) {
    await this.stop();
    this.#options = { ...this.#options, ...options };
    return this.start();
  }
}

/** Options: `args`, `env`, and `data` (a folder; ':memory:' by default; null passes no --data). */
export function startDaemon(options = {}) {
  return new Daemon(options).start();
}
