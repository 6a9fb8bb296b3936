// Each folder in tests/stores holds a store of one format version, never to be regenerated, and the
// replies that the daemon gave while it held those sessions in memory.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { ROOT, startDaemon, until } from '../support/daemon.js';
import { scratchFolder } from '../support/scratch.js';
import { call, createRoom } from '../support/watcher.js';

const STORES = join(ROOT, 'tests/stores');

/** `actual` without the fields that `expected` lacks, since a later release may add some. */
function limitedTo(actual, expected) {
  if (Array.isArray(actual)) {
    return actual.map((item, index) => limitedTo(item, expected?.[index]));
  }
  if (!actual || !expected || typeof expected !== 'object') {
    return actual;
  }
  return Object.fromEntries(Object.keys(expected).map((key) => [key, limitedTo(actual[key], expected[key])]));
}

for (const version of readdirSync(STORES)) {
  test(`a store of format ${version} opens whole`, async (t) => {
    const data = scratchFolder();
    copyFileSync(join(STORES, version, 'lifed.db'), join(data, 'lifed.db'));
    const { token, replies } = JSON.parse(readFileSync(join(STORES, version, 'expected.json')));
    const daemon = await startDaemon({ data, args: ['--allow-host', 'life.example'] });
    t.after(() => daemon.stop());

    assert.equal(daemon.token, token);
    for (const { path, command, reply } of replies) {
      const actual = await call(daemon, command ? 'POST' : 'GET', path, command);
      assert.deepEqual(limitedTo(actual, reply), reply, path);
    }
    assert.doesNotMatch(daemon.log, /warning|error/);
  });
}

test('the documented backup of a running daemon restores', async (t) => {
  const [data, restored] = [scratchFolder(), scratchFolder()];
  const daemon = await startDaemon({ data });
  t.after(() => daemon.stop());
  const room = await createRoom(daemon, { pattern: 'r-pentomino' });
  await room.command('step', { generations: 1103 });

  const [backup] = readFileSync(join(ROOT, 'docs/storage.md'), 'utf8').match(/^\(umask.*/m);
  execFileSync('sh', ['-c', backup], { cwd: restored, env: { ...process.env, DATA: data } });
  copyFileSync(join(restored, 'backup.db'), join(restored, 'lifed.db'));
  await daemon.restart({ data: restored });
  assert.equal((await room.call('GET', '')).population, 116);
});

test('deleting a large session gives its space back', async (t) => {
  const data = scratchFolder();
  const daemon = await startDaemon({ data });
  t.after(() => daemon.stop());
  const room = await createRoom(daemon, { board: { width: 8192, height: 8192 } });
  await room.command('random', { seed: 1 });
  const pages = () => Number(execFileSync('sqlite3', ['-readonly', '-cmd', '.timeout 5000', join(data, 'lifed.db'), 'PRAGMA page_count']));
  const full = pages();
  await room.call('DELETE', '');
  await until(() => pages() < full / 3);
  await daemon.stop();
  assert.ok(statSync(join(data, 'lifed.db')).size < (full * 4096) / 3);
});
