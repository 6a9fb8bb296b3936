// The session advances by command, so that "full rate" is every generation and needs no clock.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { startDaemon } from '../support/daemon.js';
import { createRoom, metric } from '../support/watcher.js';
import { head, openWire } from '../support/wire.js';
import { scaled } from './length.js';

const STALLED = 20;
const ROUND_FRAMES = 40;

function residentBytes(daemon) {
  return 1024 * Number(readFileSync(`/proc/${daemon.pid}/status`, 'utf8').match(/RssAnon:\s+(\d+)/)[1]);
}

function halfSentRequests(daemon) {
  const upload = head('PUT', '/api/v1/sessions/main/cells', { 'Content-Length': 1e6 });
  const texts = ['GET /api/v1/sess', 'GET / HTTP/1.1\r\nHost: local', upload + 'b'.repeat(50_000)];
  return Promise.all(Array.from({ length: 60 }, (_, index) => openWire(daemon, texts[index % 3])));
}

test('stalled viewers and half-sent requests cost no frames and no growing memory', async (t) => {
  const daemon = await startDaemon({ args: ['--request-timeout', '2'] });
  t.after(() => daemon.stop());
  // Under this rule a soup stays noise, so no frame compresses.
  const room = await createRoom(daemon, { rule: 'B1357/S1357', board: { width: 999, height: 499 } });
  await room.command('random', { seed: 1 });
  const reader = await room.watch();

  const [stalled, wires, resident] = [[], [], []];
  for (let i = 0; i < STALLED; i++) {
    stalled.push(await room.watch());
    stalled[i].socket.pause();
  }
  const rounds = scaled(6, 60);
  for (let round = 0; round < rounds; round++) {
    wires.splice(0).forEach((wire) => wire.socket.destroy());
    wires.push(...(await halfSentRequests(daemon)));
    await room.command('seek', { generation: 0 });
    for (let generation = 1; generation <= ROUND_FRAMES; generation++) {
      await room.command('seek', { generation });
      await reader.at(generation);
    }
    resident.push(residentBytes(daemon));
  }
  const early = Math.max(...resident.slice(0, rounds / 2));
  const late = Math.max(...resident.slice(rounds / 2));
  // Queueing would hold every frame for every stalled viewer.
  const withheld = STALLED * (rounds / 2) * ROUND_FRAMES * ((999 * 499) / 8);
  t.diagnostic(`resident memory went from ${early} to ${late} bytes; ${withheld} were withheld`);
  assert.ok(late - early < withheld / 10);
  assert.ok((await metric(daemon, 'network_memory_bytes')) < 64e6);
  wires.forEach((wire) => wire.socket.destroy());
  stalled.forEach((viewer) => viewer.socket.terminate());
});
