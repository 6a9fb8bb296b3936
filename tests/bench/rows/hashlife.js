import assert from 'node:assert/strict';
import { assertAgree, golly, gollyPattern, lifed, race, speedup, withDaemon } from '../harness.js';

export const title = 'HashLife, one thread';

const GENERATIONS = 2 ** 20;

function row(name, path, population) {
  const file = gollyPattern(path);
  return () =>
    withDaemon(1, async (daemon) => {
      const { ours, peer } = await race({
        ours: lifed(daemon, { file, engine: 'hashlife' }, GENERATIONS),
        peer: golly(file, GENERATIONS, 'HashLife'),
      });
      assertAgree(ours, peer);
      assert.equal(ours.population, population);
      return [speedup(`${name} to 2^20`, ours, "Golly's HashLife", peer, 2)];
    });
}

export const rows = {
  turing: row('The Turing machine', 'Life/Signal-Circuitry/Turing-Machine-3-state.rle', 36_550),
  galaxy: row('Metapixel-galaxy', 'HashLife/metapixel-galaxy.mc.gz', 6_835_194),
};
