import assert from 'node:assert/strict';
import { World, figure, race, soup, withDaemon } from '../harness.js';

export const title = 'Analysis of a 1024² soup on the plane, one thread';

const TARGET_MS = 1000;

/** A contestant that also keeps the reply. */
function query(world, path, replies) {
  return async () => {
    const start = performance.now();
    replies[path] = await world.json('GET', path);
    return { ms: performance.now() - start };
  };
}

async function settled(daemon) {
  const world = await World.create(daemon, soup(1024));
  const replies = {};
  const analysis = '/analysis?limit=100000';
  const { fate } = await race({ fate: query(world, analysis, replies) });
  const { kind, from } = replies[analysis];
  assert.equal(kind, 'settles');

  await world.run({ command: 'step', generations: from });
  const { census } = await race({ census: query(world, '/census', replies) });
  const { objects, unsettled } = replies['/census'];
  assert.equal(unsettled.count, 0);
  const count = objects.reduce((sum, object) => sum + object.count, 0);
  return [
    { work: `Finding that it settles at ${from.toLocaleString('en')}`, lifed: `${figure(fate.ms)} ms` },
    {
      work: `Its census then: ${count.toLocaleString('en')} objects`,
      lifed: `${figure(census.ms)} ms`,
      target: `${figure(TARGET_MS)} ms`,
      met: census.ms <= TARGET_MS,
    },
  ];
}

export const rows = { soup: () => withDaemon(1, settled) };
