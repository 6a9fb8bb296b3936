import assert from 'node:assert/strict';
import { test } from 'node:test';

import { assertHas, assertProblem, withDaemon } from '../support/client.js';
import {
  BLINKER,
  BLOCK,
  GLIDER,
  R_PENTOMINO,
  World,
  boundsOf,
  cellsOf,
  inRowOrder,
  moved,
  soup,
} from '../support/life.js';
import { assertRefused, assertShows } from '../support/worlds.js';

const PATCH = { x: 0, y: 0, width: 16, height: 16 };
const MIDDLE = { x: 4, y: 5, width: 7, height: 6 };
const MAX = Number.MAX_SAFE_INTEGER;

await withDaemon({}, async (api) => {
  /** A session with cells of every mark and several ages, and its naive twin. */
  async function lived(board = null) {
    const cells = soup(PATCH, 1);
    const session = await api.create({ cells, board });
    await session.run('step', { generations: 6 });
    return { session, world: new World(cells, { board }).step(6) };
  }

  await test('injected cells are New, and the others keep their marks', async () => {
    const { session, world } = await lived();
    const cells = soup(MIDDLE, 2);
    const reply = await session.run('inject', { cells, x: -2, y: 3 });
    world.add(moved(cells, -2, 3));
    await assertShows(session, world);
    assertHas(reply, { population: world.ages.size, bounds: boundsOf(world.layer('live')) });
  });

  await test('xor toggles, and a cell of state 0 is emptied with no Dead mark', async () => {
    const { session, world } = await lived();
    await session.run('inject', { cells: cellsOf(MIDDLE), mode: 'xor' });
    await assertShows(session, world.toggle(cellsOf(MIDDLE)));
    const [first, second] = world.layer('survivor');
    await session.run('inject', { cells: [[...first, 0], [...second, 0], second] });
    await assertShows(session, world.erase([first]));
  });

  await test("copy replaces the pattern's rectangle", async () => {
    const session = await api.create({ cells: cellsOf({ width: 5, height: 5 }) });
    await session.run('inject', { text: 'bo$2bo$3o!', x: 1, y: 1, mode: 'copy' });
    const expected = new World(cellsOf({ width: 5, height: 5 }))
      .erase(cellsOf({ x: 1, y: 1, width: 3, height: 3 }))
      .add(moved(GLIDER, 1, 1));
    await assertShows(session, expected);
  });

  await test('a pattern is turned clockwise, then flipped, then lands on x, y', async () => {
    const shape = [[0, 0], [1, 0], [2, 0], [3, 0], [0, 1]];
    const text = '#CXRLE Pos=-70,9\nx = 4, y = 2\n4o$o!';
    const session = await api.create();
    for (const rotate of [0, 90, 180, 270]) {
      for (const flip of [undefined, 'x', 'y']) {
        let cells = shape;
        for (let turned = 0; turned < rotate; turned += 90) {
          cells = cells.map(([x, y]) => [-y, x]);
        }
        cells = cells.map(([x, y]) => [flip === 'x' ? -x : x, flip === 'y' ? -y : y]);
        const { x, y } = boundsOf(cells);
        for (const source of [{ text }, { cells: shape }]) {
          const inject = {
            command: 'inject',
            ...source,
            x: 62,
            y: -1,
            rotate,
            ...(flip && { flip }),
          };
          await session.ok('POST', '/commands', [{ command: 'clear' }, inject]);
          assert.deepEqual(await session.cells(), inRowOrder(moved(cells, 62 - x, -1 - y)));
        }
      }
    }
  });

  await test('a library pattern lands where it is put', async () => {
    const session = await api.create();
    await session.run('inject', { pattern: 'acorn', x: -100, y: 7 });
    const { cells } = await api.get('patterns/acorn');
    assert.deepEqual(await session.cells(), moved(cells, -100, 7));
  });

  await test('cells wrap on a torus and are refused off other boards', async () => {
    const board = { width: 10, height: 6 };
    const torus = await api.create({
      board,
      cells: [[-1, -1], [25, 6]],
    });
    assert.deepEqual(await torus.cells(), [[5, 0], [9, 5]]);
    for (const edges of ['dead', 'klein', 'cross']) {
      const session = await api.create({ board: { ...board, edges } });
      const attempt = () => session.attempt('inject', { pattern: 'glider', x: 8 });
      await assertRefused(session, attempt, 422, 'off_board');
    }
  });

  await test('cells reach the last coordinates and no further', async () => {
    const corners = [[-MAX, -MAX], [MAX, MAX]];
    const session = await api.create({ cells: corners });
    assert.deepEqual(await session.cells(), corners);
    const beyond = () => session.attempt('inject', { cells: [[MAX, 0]], x: 1 });
    await assertRefused(session, beyond, 422, 'off_board');
  });

  await test('erase empties cells or a region, Dead marks and all', async () => {
    const { session, world } = await lived();
    const cells = [world.layer('dead')[0], world.layer('new')[0], world.layer('survivor')[0]];
    await session.run('erase', { cells });
    await assertShows(session, world.erase(cells));
    await session.run('erase', { region: MIDDLE });
    await assertShows(session, world.erase(cellsOf(MIDDLE)));
  });

  await test('fill covers a region, or the board', async () => {
    const { session, world } = await lived({ width: 20, height: 17 });
    await session.run('fill', { region: MIDDLE });
    await assertShows(session, world.add(cellsOf(MIDDLE)));
    assertHas(await session.run('fill'), { population: 20 * 17 });
    assertProblem(await (await api.create()).attempt('fill'), 422, 'invalid', { detail: /region/ });
  });

  await test('swap exchanges alive and not alive in a region, the bounds or the board', async () => {
    const { session, world } = await lived();
    await session.run('swap', { region: MIDDLE });
    await assertShows(session, world.toggle(cellsOf(MIDDLE)));
    await session.run('swap');
    await assertShows(session, world.toggle(cellsOf(boundsOf(world.layer('live')))));

    const bounded = await lived({ width: 19, height: 18, edges: 'dead' });
    await bounded.session.run('swap');
    await assertShows(bounded.session, bounded.world.toggle(cellsOf({ width: 19, height: 18 })));
  });

  await test('swap with only exchanges New and Dead', async () => {
    const { session, world } = await lived();
    await session.run('swap', { only: 'changed' });
    await assertShows(session, world.swapChanged());
  });

  await test('swap asks for a region when the bounds pass 4096 x 4096', async () => {
    const session = await api.create({
      cells: [[0, 0], [4096, 4096]],
    });
    await assertRefused(session, () => session.attempt('swap'), 422, 'invalid', {
      detail: /region/,
    });
    await session.run('swap', { only: 'changed' });
    assert.deepEqual(await session.cells({ layer: 'dead' }), [[0, 0], [4096, 4096]]);
  });

  await test('remove_survivors takes the cells of at least an age', async () => {
    for (const min_age of [undefined, 0, 2, 3, 6, 7]) {
      const { session, world } = await lived();
      await session.run('remove_survivors', min_age === undefined ? {} : { min_age });
      await assertShows(session, world.erase(world.aged((age) => age >= (min_age ?? 1))));
    }
  });

  await test('a cell that is erased and drawn again starts its age afresh', async () => {
    const session = await api.create({ cells: BLOCK });
    await session.run('step', { generations: 10 });
    await session.run('erase', { cells: [[0, 0]] });
    await session.run('inject', { cells: BLOCK });
    await session.run('step', { generations: 3 });
    await session.run('remove_survivors', { min_age: 4 });
    assert.deepEqual(await session.cells(), [[0, 0]]);
  });

  await test('random restarts with a layout that its seed repeats', async () => {
    const { session } = await lived();
    const { history } = await session.get();
    const reply = await session.run('random');
    assertHas(reply, { generation: 0, bounds: { x: 0, y: 0, width: 256, height: 256 } });
    assert.equal(reply.history.run, history.run + 1);
    assert.ok(Math.abs(reply.population / 256 ** 2 - 0.3) < 0.02);

    const layout = () => session.get('/cells', { format: 'rle' });
    const first = await layout();
    assert.equal(await session.get('/cells', { format: 'rle', layer: 'template' }), first);
    assert.notEqual((await session.run('random')).seed, reply.seed);
    assert.notEqual(await layout(), first);
    assertHas(await session.run('random', { seed: reply.seed }), { seed: reply.seed });
    assert.equal(await layout(), first);
  });

  await test('random cells fill the board or a region, at densities from 0 to 1', async () => {
    const session = await api.create({ board: { width: 200, height: 100 } });
    assertHas(await session.run('random', { density: 1 }), { population: 20000 });
    assertHas(await session.run('random', { density: 1, region: MIDDLE }), { bounds: MIDDLE });
    assertHas(await session.run('random', { density: 0 }), { population: 0 });
    await session.run('step');
    const sprinkled = await session.run('inject', { seed: 5 });
    assertHas(sprinkled, { generation: 1, seed: 5 });
    assert.ok(Math.abs(sprinkled.population / 20000 - 0.03) < 0.01);
  });

  await test('clear and reset restart, with nothing or with the template', async () => {
    const { session, world } = await lived();
    await session.run('save_template');
    await session.run('step', { generations: 3 });
    await session.run('clear');
    await assertShows(session, new World());
    await session.run('reset');
    await assertShows(session, new World(world.layer('live')));
  });

  await test('drawing on the template leaves the world and its history alone', async () => {
    const session = await api.create({ cells: BLINKER });
    const { history, revision } = await session.get();
    await session.run('inject', { cells: GLIDER, layer: 'template' });
    await session.run('fill', { region: { x: 9, y: 9, width: 1, height: 1 }, layer: 'template' });
    const reply = await session.run('erase', { cells: [GLIDER[0]], layer: 'template' });
    assertHas(reply, { history, revision: revision + 3, population: 3 });
    await session.run('undo');
    assert.deepEqual(await session.cells(), []);
    assert.deepEqual(await session.cells({ layer: 'template' }), [...GLIDER.slice(1), [9, 9]]);
  });

  await test('undoing a restart that set the template brings the old one back', async () => {
    const session = await api.create({ pattern: 'glider' });
    const template = await session.cells({ layer: 'template' });
    for (const restart of [() => session.run('random'), () => session.ok('PUT', '/cells', '3o!')]) {
      const { population } = await restart();
      assert.equal((await session.cells({ layer: 'template' })).length, population);
      await session.run('undo');
      assert.deepEqual(await session.cells({ layer: 'template' }), template);
    }
  });

  await test('a new rule keeps the cells and runs from then on', async () => {
    const { session, world } = await lived();
    assertHas(await session.run('rule', { rule: '1357/1357' }), { rule: 'B1357/S1357' });
    await assertShows(session, world);
    await session.run('step', { generations: 2 });
    Object.assign(world, { birth: [1, 3, 5, 7], survival: [1, 3, 5, 7] });
    await assertShows(session, world.step(2));
    assertHas(await session.run('undo'), { rule: 'B3/S23', generation: 6 });
  });

  await test('a new board keeps coordinates, and drops cells only with crop', async () => {
    const session = await api.create({ cells: [...R_PENTOMINO, [30, 2], [-1, 0]] });
    await session.run('save_template');
    const board = { width: 8, height: 8, edges: 'torus' };
    for (const attempt of [
      () => session.attempt('board', { board }),
      () => session.attempt('rule', { rule: 'B3/S23:T8' }),
    ]) {
      await assertRefused(session, attempt, 422, 'off_board', { detail: /crop/ });
    }
    assertHas(await session.run('board', { board, crop: true }), { board });
    assert.deepEqual(await session.cells(), R_PENTOMINO);
    await assertRefused(session, () => session.attempt('reset'), 422, 'off_board');
    assertHas(await session.run('reset', { crop: true }), { population: 5 });
    assertHas(await session.run('board', { board: null }), { board: null, population: 5 });
  });

  await test('under more states every state is alive, and none may be lost', async () => {
    const session = await api.create({
      rule: '/2/3',
      cells: [[0, 0], [1, 0], [5, 5, 2]],
    });
    assertHas(await session.run('step'), { population: 6 });
    assert.deepEqual(await session.cells({ layer: 'survivor' }), [[0, 0, 2], [1, 0, 2]]);
    assert.deepEqual(await session.cells({ layer: 'dead' }), [[5, 5]]);
    for (const attempt of [
      () => session.attempt('swap'),
      () => session.attempt('rule', { rule: 'B3/S23' }),
      () => session.attempt('inject', { cells: [[9, 9, 3]] }),
      () => session.attempt('fill', { region: MIDDLE, state: 3 }),
    ]) {
      await assertRefused(session, attempt, 422, 'invalid', { detail: /state/ });
    }
  });

  await test('colours and speed are settings, outside history', async () => {
    const session = await api.create();
    const { colours, history, speed } = await session.get();
    assert.deepEqual(speed, { fps: 30, step: 1 });
    const painted = await session.run('colours', { new: '#00FF7f', grid: '#000000' });
    assert.deepEqual(painted.colours, { ...colours, new: '#00ff7f', grid: '#000000' });
    assert.notDeepEqual((await session.run('colours', { random: true })).colours, painted.colours);
    assertHas(await session.run('colours', { reset: true }), { colours, history });
    assertHas(await session.run('speed', { fps: 240 }), { speed: { fps: 240, step: 1 } });
    const fastest = await session.run('speed', { step: 'max' });
    assertHas(fastest, { speed: { fps: 240, step: 'max' }, history });
  });

  await test('the revision rises when a command changes something, and guards others', async () => {
    const session = await api.create({ cells: BLOCK });
    const { revision } = await session.get();
    assertHas(await session.run('pause'), { revision });
    assertHas(await session.run('step', { if_revision: revision }), { revision: revision + 1 });
    for (const stale of [{ if_revision: revision }, { if_generation: 0 }]) {
      await assertRefused(session, () => session.attempt('clear', stale), 409, 'stale');
    }
    const upload = () => session.send('PUT', `/cells?if_revision=${revision}`, '3o!');
    await assertRefused(session, upload, 409, 'stale');
    assertHas(await session.run('clear', { if_generation: 1 }), { population: 0 });
  });

  await test('a batch is one undo, and may end with a move in time', async () => {
    const session = await api.create({ cells: BLOCK });
    const reply = await session.ok('POST', '/commands', [
      { command: 'inject', cells: GLIDER, x: 10 },
      { command: 'erase', cells: BLOCK },
      { command: 'step', generations: 4 },
    ]);
    assertHas(reply, { generation: 4, completed: true });
    assert.deepEqual(await session.cells(), moved(GLIDER, 11, 1));
    await session.run('undo');
    await assertShows(session, new World(BLOCK));
  });

  await test('a batch reports each seed, and reads text under its own rule', async () => {
    const session = await api.create();
    const reply = await session.ok('POST', '/commands', [
      { command: 'random', seed: 7, density: 0 },
      { command: 'inject', seed: 8, density: 0 },
      { command: 'rule', rule: '/2/3' },
      { command: 'inject', text: 'x = 2, y = 1\nAB!' },
    ]);
    assertHas(reply, { seed: 8, seeds: [7, 8] });
    assert.deepEqual(await session.cells(), [[0, 0, 1], [1, 0, 2]]);
  });

  await test('a batch that fails anywhere applies nothing', async () => {
    const session = await api.create({
      cells: BLOCK,
      board: { width: 9, height: 9, edges: 'dead' },
    });
    const start = [
      { command: 'clear' },
      { command: 'speed', fps: 7 },
      { command: 'inject', cells: GLIDER, layer: 'template' },
    ];
    for (const [rest, status, code] of [
      [[{ command: 'inject', cells: [[9, 0]] }], 422, 'off_board'],
      [[{ command: 'step', generations: -1 }], 422, 'invalid'],
      [[{ command: 'step' }, { command: 'clear' }], 422, 'invalid'],
      [[{ command: 'pause', if_revision: 999 }], 409, 'stale'],
      [[{ command: 'redo' }], 409, 'conflict'],
    ]) {
      const attempt = () => session.send('POST', '/commands', [...start, ...rest]);
      await assertRefused(session, attempt, status, code);
    }
  });
});
