import assert from 'node:assert/strict';
import { test } from 'node:test';

import { assertHas, withDaemon } from '../support/client.js';
import { cellsOf, seeded } from '../support/life.js';
import { assertRefused } from '../support/worlds.js';

const BOARD = { width: 50, height: 50, edges: 'dead' };
const CORNERS = [[0, 0], [49, 0], [0, 49], [49, 49]];
const [WHITE, BLUE, PINK] = [0, 1, 2];

/** REACTION for a list of every cell of a board with dead edges. */
function react(action, [whiteToBlue, blueToWhite, blueToPink, pinkToBlue]) {
  return action.map(([x, y, colour]) => {
    const near = action.filter(([nx, ny]) => Math.max(Math.abs(nx - x), Math.abs(ny - y)) === 1);
    const [blue, pink] = [BLUE, PINK].map((c) => near.filter((cell) => cell[2] === c).length);
    const next = {
      [WHITE]: blue === whiteToBlue ? BLUE : WHITE,
      [BLUE]: blue === blueToWhite ? WHITE : blue === blueToPink ? PINK : BLUE,
      [PINK]: pink === pinkToBlue ? BLUE : PINK,
    };
    return [x, y, next[colour]];
  });
}

await withDaemon({}, async (api) => {
  await test('the Saga brings its own board, at creation or by command', async () => {
    const saga = { white: 2500, blue: 0, pink: 0, won: null };
    const expected = { rule: 'Saga/3/2/3/3', board: BOARD, states: 3, saga };
    assertHas(await api.ok('POST', 'sessions', { rule: 'Saga' }), expected);
    const session = await api.create();
    assertHas(await session.run('rule', { rule: 'saga' }), expected);
    await assertRefused(session, () => session.attempt('board', { board: null }), 422, 'invalid');
    assertHas(await session.run('undo'), { board: null, saga: undefined });
  });

  await test('all blue leaves four pink corners, and without the corners it wins', async () => {
    const session = await api.create({ rule: 'Saga' });
    assert.deepEqual((await session.run('fill')).saga, {
      white: 0,
      blue: 2496,
      pink: 4,
      won: null,
    });
    const reaction = await session.cells({ layer: 'next' });
    assert.deepEqual(
      reaction.filter((cell) => cell[2] === PINK),
      CORNERS.map((corner) => [...corner, PINK]),
    );
    const { saga } = await session.run('erase', { cells: CORNERS });
    assert.deepEqual(saga, { white: 0, blue: 2500, pink: 0, won: 'blue' });
  });

  await test('a pink lattice on blue wins for pink, and Reset starts over', async () => {
    const cells = cellsOf(BOARD).map(([x, y]) => [x, y, x % 3 === 2 || y % 3 === 2 ? PINK : BLUE]);
    const session = await api.create({ rule: 'Saga', cells });
    assert.deepEqual((await session.get()).saga, { white: 0, blue: 0, pink: 2500, won: 'pink' });
    await session.run('rule', { rule: 'Saga/1/1/1/1' });
    const reset = [{ command: 'clear' }, { command: 'rule', rule: 'Saga' }];
    assertHas(await session.ok('POST', '/commands', reset), {
      rule: 'Saga/3/2/3/3',
      population: 0,
    });
  });

  await test('REACTION follows the four numbers on any bounded board, and a step feeds it back', async () => {
    const random = seeded(9);
    const board = { width: 13, height: 9, edges: 'dead' };
    for (const numbers of [[3, 2, 3, 3], [2, 2, 2, 1], [0, 4, 1, 0]]) {
      const action = cellsOf(board).map((cell) => [...cell, random(3)]);
      const session = await api.create({ rule: `Saga/${numbers.join('/')}`, board, cells: action });
      const reaction = react(action, numbers);
      const [white, blue, pink] = [WHITE, BLUE, PINK].map(
        (colour) => reaction.filter((cell) => cell[2] === colour).length,
      );
      assertHas((await session.get()).saga, { white, blue, pink });
      const coloured = reaction.filter((cell) => cell[2] !== WHITE);
      assert.deepEqual(await session.cells({ layer: 'next' }), coloured);
      await session.run('step');
      assert.deepEqual(await session.cells(), coloured);
    }
  });
});
