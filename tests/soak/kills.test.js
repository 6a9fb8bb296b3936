// kill -9 at random moments. A twin that is never killed gets the same commands, and says what each
// session must hold afterwards.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { startDaemon, until } from '../support/daemon.js';
import { seeded } from '../support/life.js';
import { scratchFolder } from '../support/scratch.js';
import { call } from '../support/watcher.js';
import { scaled } from './length.js';

const IDS = ['one', 'two', 'three'];
const pick = seeded(1);

function randomCommand() {
  const region = { x: pick(90), y: pick(70), width: 1 + pick(40), height: 1 + pick(40) };
  const inject = { command: 'inject', density: 0.3, seed: pick(1e6), region };
  const step = { command: 'step', generations: 1 + pick(40) };
  const commands = [
    ...[inject, inject, step, step, [inject, step], { ...inject, layer: 'template' }],
    { command: 'erase', region },
    { command: 'swap', only: 'changed' },
    { command: 'remove_survivors', min_age: 1 + pick(5) },
    { command: 'rewind', generations: 1 + pick(30) },
    { command: 'random', seed: pick(1e6) },
    { command: 'speed', fps: 1 + pick(240) },
    { command: 'colours', new: `#${100000 + pick(900000)}` },
    ...['undo', 'redo', 'reset', 'save_template'].map((command) => ({ command })),
  ];
  return commands[pick(commands.length)];
}

async function send(daemon, id, command) {
  const url = `${daemon.url}/api/v1/sessions/${id}/commands`;
  const reply = await fetch(url, { method: 'POST', body: JSON.stringify(command) });
  await reply.text();
  return reply.status;
}

async function everything(daemon, id) {
  const get = (path) => call(daemon, 'GET', `/sessions/${id}${path}`);
  const session = await until(() => get('').then((it) => !it.job && it));
  const halfway = Math.floor((session.history.first + session.history.last) / 2);
  const queries = ['layer=new', 'layer=survivor', 'layer=dead', 'layer=template', `generation=${halfway}`];
  const cells = await Promise.all(queries.map((query) => get(`/cells?${query}`)));
  return { session: { ...session, last_action: null }, cells, edits: await get('/history') };
}

/** Sends commands until the daemon dies. Gives those answered, and the one that was not. */
async function editUntilKilled(daemon, id) {
  const answered = [];
  for (;;) {
    const command = randomCommand();
    try {
      answered.push([command, await send(daemon, id, command)]);
    } catch {
      return { id, answered, unanswered: command };
    }
  }
}

test('no command that was answered is lost to kill -9, and none is half applied', async (t) => {
  const [daemon, twin] = await Promise.all([startDaemon({ data: scratchFolder() }), startDaemon()]);
  t.after(() => Promise.all([daemon.stop(), twin.stop()]));
  for (const id of IDS) {
    for (const each of [daemon, twin]) {
      await call(each, 'POST', '/sessions', { id, board: { width: 96, height: 80 } });
    }
  }
  let total = 0;
  const kills = scaled(12, 200);
  for (let round = 0; round < kills; round++) {
    const editors = IDS.map((id) => editUntilKilled(daemon, id));
    await sleep(10 + pick(120));
    await daemon.kill();
    const results = await Promise.all(editors);
    await daemon.restart();
    for (const { id, answered, unanswered } of results) {
      for (const [command, status] of answered) {
        assert.equal(await send(twin, id, command), status);
      }
      const found = await everything(daemon, id);
      if (found.session.revision > (await call(twin, 'GET', `/sessions/${id}`)).revision) {
        await send(twin, id, unanswered);
      }
      assert.deepEqual(found, await everything(twin, id));
      total += answered.length;
    }
  }
  assert.ok(total > kills);
  assert.doesNotMatch(daemon.log, /set aside/);
  t.diagnostic(`${kills} kills, ${total} commands answered`);
});

test('a playing session plays on after kill -9, from a few seconds back at most', async (t) => {
  const daemon = await startDaemon({ data: scratchFolder() });
  t.after(() => daemon.stop());
  const main = () => call(daemon, 'GET', '/sessions/main');
  // It plays 30 generations a second at most, so five seconds are at most 150 of them.
  const before = await until(() => main().then((it) => it.generation > 160 && it));
  await daemon.kill();
  await daemon.restart();
  const after = await main();
  assert.ok(after.running);
  assert.ok(after.generation >= before.generation - 150, `${after.generation} is too far back`);
});
