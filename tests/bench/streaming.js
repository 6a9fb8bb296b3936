// Measurements of the stream, each on a daemon of its own.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import WebSocket from 'ws';

import { startDaemon } from '../support/daemon.js';
import { call, createRoom, streamUrl } from '../support/watcher.js';

const FPS = 30;
const SECONDS = 5;
const TICKS_A_SECOND = 100;

async function withDaemon(measure) {
  const daemon = await startDaemon();
  try {
    await call(daemon, 'DELETE', '/sessions/main');
    return await measure(daemon);
  } finally {
    await daemon.stop();
  }
}

async function createSoup(daemon, width, height, seed = 1) {
  const room = await createRoom(daemon, { board: { width, height } });
  await room.command('random', { density: 0.5, seed });
  return room;
}

/** A viewer that counts its frames without decoding them. */
async function openCounter(daemon, room, query = {}) {
  const socket = new WebSocket(streamUrl(daemon, room.id, query));
  const counter = { frames: 0 };
  socket.on('message', (data, binary) => (counter.frames += binary ? 1 : 0));
  await once(socket, 'open');
  return counter;
}

function cpuSeconds({ pid }) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ');
  return (Number(fields[13]) + Number(fields[14])) / TICKS_A_SECOND;
}

function peakBytes({ pid }) {
  return 1024 * Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)[1]);
}

/** Runs `during`, and gives the slowest viewer's frames a second and the daemon's share of a core. */
async function observe(daemon, counters, during) {
  counters.forEach((counter) => (counter.frames = 0));
  const [start, cpu] = [performance.now(), cpuSeconds(daemon)];
  await during();
  const seconds = (performance.now() - start) / 1000;
  return {
    slowest: Math.min(...counters.map(({ frames }) => frames)) / seconds,
    cores: (cpuSeconds(daemon) - cpu) / seconds,
  };
}

/** The mean bytes of 100 frames of a 1920 x 1080 soup, around each of `generations`. */
export function meanFrames(generations) {
  return withDaemon(async (daemon) => {
    const room = await createSoup(daemon, 1920, 1080);
    const watcher = await room.watch();
    const sizes = [];
    watcher.socket.on('message', (data, binary) => binary && sizes.push(data.length));
    const means = [];
    for (const middle of generations) {
      for (let generation = middle - 52; generation < middle + 50; generation++) {
        await room.command('seek', { generation });
        await watcher.at(generation);
      }
      const alive = watcher.last.samples.reduce((sum, mark) => sum + (mark & 1), 0);
      assert.equal(alive, (await room.call('GET', '')).population);
      means.push(sizes.slice(-100).reduce((sum, size) => sum + size) / 100);
    }
    return means;
  });
}

/** `count` viewers of a fresh 256 x 160 soup, no two with the same view. */
export function crowd(count) {
  return withDaemon(async (daemon) => {
    const room = await createSoup(daemon, 256, 160);
    const counters = [];
    for (let index = 0; index < count; index++) {
      const [x, y] = [(index * 7) % 191, (index * 11) % 97];
      const view = { x, y, width: 64 + ((index * 13) % 193), height: 64 + ((index * 17) % 97) };
      counters.push(await openCounter(daemon, room, view));
    }
    await room.command('speed', { fps: FPS });
    await room.command('play');
    const rates = await observe(daemon, counters, () => sleep(SECONDS * 1000));
    return { ...rates, bytes: peakBytes(daemon) };
  });
}

/** `count` small watched sessions that take commands, beside a 4096² soup at full speed. */
export function neighbours(count) {
  return withDaemon(async (daemon) => {
    // This rule never settles, so the large session stays as heavy as it starts.
    const large = await createSoup(daemon, 4096, 4096);
    await large.command('rule', { rule: 'B34/S34' });
    await large.command('speed', { step: 'max' });
    const rooms = [];
    for (let seed = 0; seed < count; seed++) {
      rooms.push(await createSoup(daemon, 256, 160, seed));
    }
    const counters = await Promise.all(rooms.map((room) => openCounter(daemon, room)));
    await Promise.all([large, ...rooms].map((room) => room.command('play')));

    // Commands go to the large session too. Edits would add frames to the count, so the small
    // sessions' generations are the measure of their rate.
    const generations = () => Promise.all(rooms.map(async (it) => (await it.call('GET', '')).generation));
    const waits = [];
    const before = await generations();
    const start = performance.now();
    const { slowest } = await observe(daemon, counters, async () => {
      while (performance.now() - start < SECONDS * 1000) {
        const room = [large, ...rooms][waits.length % (count + 1)];
        const sent = performance.now();
        await room.command('inject', { pattern: 'glider', x: waits.length % 250 });
        waits.push(performance.now() - sent);
        await sleep(10);
      }
    });
    const seconds = (performance.now() - start) / 1000;
    const steps = (await generations()).map((generation, index) => generation - before[index]);
    waits.sort((a, b) => a - b);
    return {
      slowest: Math.min(slowest, Math.min(...steps) / seconds),
      p99: waits[Math.ceil(waits.length * 0.99) - 1],
    };
  });
}
