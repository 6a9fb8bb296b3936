import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { assertHas, assertProblem, withDaemon } from '../support/client.js';
import { until } from '../support/daemon.js';
import { GLIDER, cellsOf } from '../support/life.js';
import { head, openWire } from '../support/wire.js';
import { FOREVER, assertRefused, createRestless, untilPaused } from '../support/worlds.js';

const MEBIBYTE = 2 ** 20;

/** A macrocell file of a solid square, 2^level cells a side. */
function solidSquare(level) {
  const nodes = Array.from({ length: level - 3 }, (_, i) => `${i + 4}${` ${i + 1}`.repeat(4)}`);
  return ['[M2]', '********$'.repeat(8), ...nodes, ''].join('\n');
}

await withDaemon({}, async (api) => {
  await test('a JSON body may be 2 MiB and no more', async () => {
    const session = await api.create({ cells: GLIDER });
    const send = (size) => session.send('POST', '/commands', '{"command": "step"}'.padEnd(size));
    assert.equal((await send(2 * MEBIBYTE)).status, 200);
    await assertRefused(session, () => send(2 * MEBIBYTE + 1), 413, 'too_large');
  });

  await test('large bodies that come at once are all served', async () => {
    const session = await api.create();
    const cells = cellsOf({ width: 100, height: 20 });
    const rows = [0, 20, 40, 60, 80, 100];
    await Promise.all(rows.map((y) => session.run('inject', { cells, y })));
    assertHas(await session.get(), { population: rows.length * cells.length });
  });

  await test('a world too large to list is refused at once, and read in parts or as a file', async () => {
    const session = await api.create();
    const file = solidSquare(40);
    const { population, bounds } = await session.ok('PUT', '/cells', file);
    assert.equal(population, 2 ** 80);
    for (const query of [
      '',
      'layer=new',
      'layer=neighbours',
      'format=life106',
      'format=csv',
      'format=csv&layer=neighbours',
    ]) {
      assertProblem(await session.send('GET', `/cells?${query}`), 413, 'too_large');
    }
    const corner = { ...bounds, width: 2, height: 1 };
    assert.equal((await session.cells(corner)).length, 2);
    assert.deepEqual(await session.cells({ ...corner, layer: 'next' }), [[bounds.x, bounds.y]]);
    const counts = await session.cells({ ...corner, layer: 'neighbours' });
    assert.deepEqual(
      counts.map((cell) => cell[2]),
      [3, 5],
    );
    assert.ok((await session.get('/cells', { format: 'mc' })).length < 10_000);
    const parsed = await api.ok('POST', 'patterns/parse', file);
    assertHas(parsed, { population, width: 2 ** 40, cells: null, rle: null });
  });
});

const TIGHT = [
  ['--max-sessions', '8'],
  ['--max-cells', '100'],
  ['--max-upload', '4K'],
  ['--max-unpacked', '64K'],
  ['--session-memory', '16M'],
  ['--query-time', '1'],
];

await withDaemon({ args: TIGHT.flat() }, async (api) => {
  const session = await api.create({ cells: cellsOf({ width: 10, height: 10 }) });

  await test('a reply holds exactly as many cells as the limit', async () => {
    assert.equal((await session.cells()).length, 100);
    await session.run('inject', { cells: [[50, 50]] });
    assertProblem(await session.send('GET', '/cells'), 413, 'too_large', { detail: /100 cells/ });
    await session.run('undo');
  });

  await test('an upload is limited, packed and unpacked', async () => {
    for (const file of ['3o!'.padEnd(4097), gzipSync('3o!'.padEnd(65537))]) {
      await assertRefused(session, () => session.send('PUT', '/cells', file), 413, 'too_large');
    }
  });

  await test("an edit beyond the session's memory is refused", async () => {
    const region = { x: 0, y: 0, width: 1e15, height: 1e15 };
    // Each of these cells needs a tile of its own.
    const cells = cellsOf({ width: 200, height: 200 }).map(([x, y]) => [x * 64, y * 64]);
    for (const attempt of [
      () => session.attempt('random', { region }),
      () => session.attempt('inject', { cells }),
      () => session.attempt('inject', { cells, layer: 'template' }),
    ]) {
      await assertRefused(session, attempt, 507, 'memory');
    }
  });

  await test('a session that outgrows its memory stops on a whole generation, and says why', async () => {
    const growing = await api.create({ rule: 'B1/S', engine: 'tiles' });
    const seeds = cellsOf({ width: 20, height: 20 }).map(([x, y]) => [x * 1e4, y * 1e4]);
    await growing.run('inject', { cells: seeds });
    await growing.run('step', { generations: 3 });
    await growing.run('step', { generations: FOREVER, wait: false });
    const stopped = await untilPaused(growing);
    assertHas(stopped, { stopped: 'memory', running: false, job: null });
    assert.equal(stopped.bounds.x, -stopped.generation);
    await growing.ok('DELETE', '');
  });

  await test('analyses end at the time limit, and hold up nothing else', async () => {
    const restless = await createRestless(api);
    const analysis = restless.get('/analysis', { limit: FOREVER });
    assertHas(await restless.run('step'), { generation: 1 });
    const { kind, looked } = await analysis;
    assert.equal(kind, 'unknown');
    assert.ok(looked > 0 && looked < FOREVER);
  });

  await test('sessions are limited in number', async () => {
    while ((await api.get('sessions')).sessions.length < 8) {
      await api.create();
    }
    const reply = await api.send('POST', 'sessions');
    assertProblem(reply, 503, 'too_many', { detail: /8/ });
    assert.ok(reply.headers['retry-after']);
    assertProblem(await session.send('POST', '/fork'), 503, 'too_many');
    await session.ok('DELETE', '');
    await api.create();
  });
});

await withDaemon({ args: ['--idle-pause', '1'] }, async (api) => {
  await test('a session that nobody watches or calls pauses itself', async () => {
    const session = await api.create({ cells: GLIDER });
    await session.run('play');
    // The list is no request to any one session, so it keeps none awake.
    await until(async () => (await api.get('sessions')).sessions.every(({ running }) => !running));
    assertHas(await untilPaused(session), { stopped: 'idle' });
  });

  await test('a long step counts as a call while its client waits, and no longer', async () => {
    const [awaited, abandoned] = [await createRestless(api), await createRestless(api)];
    const listed = async ({ id }) => (await api.get('sessions')).sessions.find((it) => it.id === id);
    const step = awaited.attempt('step', { generations: FOREVER });
    await until(async () => (await listed(awaited)).job);

    const body = JSON.stringify({ command: 'step', generations: FOREVER });
    const path = `/api/v1/sessions/${abandoned.id}/commands`;
    const request = head('POST', path, { 'Content-Length': body.length }) + body;
    const wire = await openWire(api.daemon, request);
    await until(async () => (await listed(abandoned)).job);
    wire.socket.destroy();
    await until(async () => (await listed(abandoned)).stopped === 'idle');

    assert.ok((await listed(awaited)).job);
    await awaited.run('pause');
    assertHas((await step).json, { completed: false, stopped: null });
  });

  await test('stopping the daemon answers the requests that wait', async () => {
    const session = await createRestless(api);
    const analysis = session.send('GET', `/analysis?limit=${FOREVER}`);
    const step = session.attempt('step', { generations: FOREVER });
    await until(async () => (await session.get()).job?.at > 0);
    const [stepped, analysed] = await Promise.all([step, analysis, api.daemon.stop()]);
    assertHas(stepped.json, { completed: false });
    assertProblem(analysed, 503, 'stopping');
  });
});
