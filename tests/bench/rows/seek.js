import assert from 'node:assert/strict';
import { World, lifed, race, soup, speedup, withDaemon } from '../harness.js';

export const title = 'Rewind, one thread';

const SETUP = soup(1024, { edges: 'torus' });
const LAST = 1_000_000;
const YARDSTICK = 4000;
// Most of the work lies early, so the places crowd there. They are visited back and forth.
const PLACES = [3999, 999_999, 37, 500_001, 1500, 77_777, 700, 9001, 250, 20_002, 2900, 6001];

/** A fresh history for each round, since a seek leaves checkpoints near its target. */
function slowestSeek(daemon, expected) {
  return async () => {
    const world = await World.create(daemon, SETUP);
    await world.run({ command: 'step', generations: LAST });
    let ms = 0;
    for (const generation of PLACES) {
      const session = await world.run({ command: 'seek', generation });
      assert.equal(session.population, expected.get(generation), `at ${generation}`);
      ms = Math.max(ms, session.ms);
    }
    await world.remove();
    return { ms };
  };
}

async function populationsGoingForward(daemon) {
  const world = await World.create(daemon, SETUP);
  const populations = new Map();
  for (const generation of [...PLACES].sort((a, b) => a - b)) {
    populations.set(generation, (await world.run({ command: 'seek', generation })).population);
  }
  await world.remove();
  return populations;
}

async function seek(daemon) {
  const { ours, peer } = await race({
    ours: slowestSeek(daemon, await populationsGoingForward(daemon)),
    peer: lifed(daemon, SETUP, YARDSTICK),
  });
  const work = `The slowest of ${PLACES.length} seeks in a million generations of a 1024² soup`;
  return [speedup(work, ours, '4,000 fresh generations', peer, 1)];
}

export const rows = { soup: () => withDaemon(1, seek) };
