// What the REST tests share about sessions.

import assert from 'node:assert/strict';

import { assertProblem } from './client.js';
import { until } from './daemon.js';

export const FOREVER = 1e15;

/** Asserts that the session has the generation, cells and marks of a naive World. */
export async function assertShows(session, world, query = {}) {
  const layers = ['live', 'new', 'survivor', 'dead'];
  const replies = await Promise.all(
    layers.map((layer) => session.get('/cells', { layer, ...query })),
  );
  layers.forEach((layer, i) =>
    assert.deepEqual(
      { layer, ...replies[i] },
      { layer, generation: world.generation, cells: world.layer(layer) },
    ),
  );
}

/** Asserts that `attempt` is refused as assertProblem describes, and changes nothing. */
export async function assertRefused(session, attempt, ...problem) {
  const before = await session.everything();
  assertProblem(await attempt(), ...problem);
  assert.deepEqual(await session.everything(), before);
}

export function untilPaused(session) {
  return until(async () => {
    const state = await session.get();
    return !state.running && !state.job && state;
  });
}

/** A world that never settles, so that no engine can skip ahead in it. */
export async function createRestless(api) {
  const session = await api.create({ rule: 'B2/S:T96,96' });
  await session.run('random', { seed: 1, density: 0.2 });
  return session;
}
