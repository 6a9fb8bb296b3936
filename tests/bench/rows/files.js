import { readFileSync } from 'node:fs';
import assert from 'node:assert/strict';
import { figure, gollyPattern, peakMegabytes, withDaemon, World } from '../harness.js';

export const title = 'Files';

async function loadMacrocell(daemon) {
  const file = readFileSync(gollyPattern('HashLife/metapixel-p216-gun.mc.gz'));
  const world = await World.create(daemon, {});
  const start = performance.now();
  const { population } = await world.json('PUT', '/cells', file);
  const ms = performance.now() - start;
  const megabytes = peakMegabytes(daemon);
  assert.equal(population, 128_116_349);
  return [
    {
      work: 'Load a 41 KB macrocell file of 128 million cells',
      lifed: `${figure(ms)} ms`,
      peer: '',
      result: `${figure(ms)} ms, ${figure(megabytes)} MB`,
      target: '1,000 ms, 100 MB',
      met: ms < 1000 && megabytes < 100,
    },
  ];
}

export const rows = { macrocell: () => withDaemon(1, loadMacrocell) };
