import assert from 'node:assert/strict';
import { it } from 'node:test';
import { GLIDER, moved, World } from '../support/life.js';
import { suite } from './driver.js';
import { eventually } from './session.js';

const SAGA_BOARD = { x: 0, y: 0, width: 50, height: 50 };

suite('The three sheets and the Saga', {}, (site) => {
  const openSaga = (session, options) =>
    site.open(session, { camera: { x: 25, y: 25, zoom: 5 }, ...options });

  it('pointing at a cell says what happens to it and why, and says less under other rules', async () => {
    const plus = [
      [5, 4],
      [4, 5],
      [5, 5],
      [6, 5],
      [5, 6],
    ];
    const session = await site.create({}, { command: 'inject', cells: [...plus, [15, 5]] });
    const tab = await site.open(session);
    const explains = async (cell, sentence) => {
      await tab.point(...cell);
      await tab.reads('.readout', `${cell.join(', ')}${sentence}`);
    };
    await tab.shows(['NNN'], 4, 5);
    await explains([5, 5], 'New, with 4 neighbours. Next it dies of overcrowding.');
    await explains([5, 4], 'New, with 3 neighbours. Next it survives.');
    await explains([4, 4], 'Empty, with 3 neighbours. Next it is born.');
    await explains([15, 5], 'New, with 0 neighbours. Next it dies of loneliness.');
    await session.run({ command: 'rule', rule: 'B3/S2-a3' });
    await explains([5, 5], 'New, with 4 neighbours. Next it dies.');
  });

  it('Neighbours gives each count its own colour, across a torus’s edges, with or without the cell itself', async () => {
    const torus = { width: 6, height: 6 };
    const session = await site.create({ board: torus }, { command: 'inject', cells: GLIDER });
    const tab = await site.open(session, { camera: { x: 3, y: 3, zoom: 10 } });
    const counts = new Map(
      new World(GLIDER, { board: torus }).neighbours().map(([x, y, count]) => [`${x},${y}`, count]),
    );
    // Equal counts must have equal colours, and unequal counts unequal ones.
    const classes = (values) => values.map((value) => values.indexOf(value));
    const showsCounts = (self) => {
      const expected = Array.from({ length: 36 }, (_, index) => {
        const key = `${index % 6},${Math.floor(index / 6)}`;
        return (counts.get(key) ?? 0) + Number(self && GLIDER.map(String).includes(key));
      });
      return eventually(
        async () => classes((await tab.colours({ x: 0, y: 0, ...torus })).flat()),
        classes(expected),
      );
    };
    await tab.press('Neighbours');
    await showsCounts(false);
    await tab.field('Count the cell itself').check();
    await showsCounts(true);
  });

  it('the template takes drawing and a paste from Excel while Main runs, others see it, and Reset copies it in', async () => {
    const session = await site.create(
      { rule: 'B/S012345678' },
      { command: 'inject', cells: [[0, 0]] },
      { command: 'play' },
    );
    const [tab, other] = await Promise.all([site.open(session), site.open(session)]);
    await Promise.all([tab.press('Template'), other.press('Template')]);
    await tab.drag([2, 2], [4, 2]);
    await other.shows(['.....', '.....', '..SSS']);
    await tab.paste('FALSE\tTRUE\tFALSE\r\nFALSE\tFALSE\tTRUE\r\nTRUE\tTRUE\tTRUE\r\n');
    await tab.sees('Click to place');
    await tab.drag([11, 11]);
    await other.shows(['.S.', '..S', 'SSS'], 10, 10);
    assert.deepEqual(await session.cells(), [[0, 0]]);
    assert.equal((await session.read()).running, true);
    await tab.press('Reset');
    await session.holds([[2, 2], [3, 2], [4, 2], ...moved(GLIDER, 10, 10)]);
  });

  it('the Saga is won in one page, and the win shows in another', async () => {
    const session = await site.create({ rule: 'Saga' });
    const [player, watcher] = await Promise.all([openSaga(session), openSaga(session)]);
    await player.sees('Yifat Shaik, after a tutorial by FlyTech Videos');
    await eventually(
      async () => new Set((await player.colours(SAGA_BOARD)).flat()),
      new Set(['#ffffff']),
    );
    await player.press('Fill');
    await player.drag([20, 20]);
    await watcher.reads('.tally', '0 white2,496 blue4 pink');
    const reaction = async () => (await watcher.colours(SAGA_BOARD, 'canvas.reaction')).flat();
    await eventually(
      async () =>
        (await reaction()).flatMap((colour, index) => (colour === '#2f6fe4' ? [] : [index])),
      [0, 49, 2450, 2499],
    );
    await player.press('Draw');
    await eventually(
      async () => new Set((await player.colours(SAGA_BOARD)).flat()),
      new Set(['#2f6fe4']),
    );
    for (const corner of [
      [0, 0],
      [49, 0],
      [0, 49],
      [49, 49],
    ])
      await player.drag(corner);
    await watcher.sees('REACTION is all blue, with a score of 2,496.');
    await eventually(async () => new Set(await reaction()), new Set(['#2f6fe4']));
    await watcher.sees('2,496 cells');
    await watcher.button('2 viewers').waitFor();
    await watcher.assertAccessible();
  });

  it('a win that play arrives at is announced too', async () => {
    // Under these numbers a full torus changes between blue and pink at every step.
    const board = { width: 6, height: 6, edges: 'torus' };
    const session = await site.create({ rule: 'Saga/3/2/8/8', board }, { command: 'fill' });
    const tab = await openSaga(session);
    await tab.sees('REACTION is all pink');
    await session.run([{ command: 'speed', fps: 1 }, { command: 'play' }]);
    await tab.sees('REACTION is all blue');
  });

  it('the Saga has a pink brush, Rule change, Randomise, a step that feeds REACTION back, and Reset', async () => {
    const session = await site.create({ rule: 'Saga' });
    const tab = await openSaga(session);
    await tab.press('Pink');
    await tab.drag([1, 1], [2, 1]);
    await session.holds([
      [1, 1, 2],
      [2, 1, 2],
    ]);
    await tab.field('pink to blue').fill('1');
    await tab.press('Rule change');
    await session.has('rule', 'Saga/3/2/3/1');
    await tab.press('Step forward');
    await session.holds([
      [1, 1, 1],
      [2, 1, 1],
    ]);
    await tab.enter('Percentage of blue cells', 100);
    await tab.reads('.score', 'Score: 2,500 coloured cells');
    await tab.press('Reset');
    await session.holds([]);
    await session.has('rule', 'Saga/3/2/3/3');
  });
});
