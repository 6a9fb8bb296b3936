import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  between,
  covering,
  fitted,
  framing,
  steppedZoom,
  toWorld,
  visibleRegion,
  zoomedAbout,
} from '../../../web/js/core/camera.js';
import { pictureOf, stateAt, viewFor } from '../../../web/js/core/picture.js';
import { Pixels } from '../../../web/js/core/pixels.js';
import { clippedToBoard, covers } from '../../../web/js/core/region.js';
import { posed, turned, UPRIGHT } from '../../../web/js/core/shape.js';
import { dab, flood, line } from '../../../web/js/core/stroke.js';

const SIZE = { width: 1440, height: 790 };

/** Runs a check many times, with a seeded source of numbers in a range. */
function property(name, check) {
  test(name, () => {
    let seed = 1;
    const random = (low, high) =>
      low + ((seed = (seed * 48271) % 2147483647) / 2147483647) * (high - low);
    for (let round = 0; round < 300; round++) check(random);
  });
}

const anyCamera = (random) => ({
  x: random(-1e5, 1e5),
  y: random(-1e5, 1e5),
  zoom: 2 ** random(-12, 5),
});

property('zooming, and every moment of its glide, keeps the point under the pointer', (random) => {
  const from = anyCamera(random);
  const pixel = { x: random(0, SIZE.width), y: random(0, SIZE.height) };
  const camera = between(
    from,
    zoomedAbout(from, SIZE, pixel, from.zoom * 2 ** random(-3, 3)),
    random(0, 1),
  );
  const [before, after] = [from, camera].map((each) => toWorld(each, SIZE, pixel));
  assert.ok(Math.hypot(before.x - after.x, before.y - after.y) * camera.zoom < 0.01);
});

property('a fitted camera shows all of its region', (random) => {
  const region = {
    x: -7,
    y: 90,
    width: Math.ceil(2 ** random(0, 30)),
    height: Math.ceil(2 ** random(0, 30)),
  };
  assert.ok(covers(visibleRegion(fitted(region, SIZE), SIZE), region));
});

property(
  'the streamed view covers the window with at most about a sample a pixel, and outlasts a small pan',
  (random) => {
    const camera = anyCamera(random);
    const view = viewFor(camera, SIZE, null, viewFor(anyCamera(random), SIZE, null, null));
    assert.ok(covers(view, visibleRegion(camera, SIZE)));
    assert.ok((view.width * view.height) / 4 ** view.scale < 1.3 * SIZE.width * SIZE.height);
    assert.equal(viewFor({ ...camera, x: camera.x + 10 / camera.zoom }, SIZE, null, view), view);
  },
);

property('a line joins its ends with no gap', (random) => {
  const [from, to] = [0, 1].map(() => ({
    x: Math.floor(random(-50, 50)),
    y: Math.floor(random(-50, 50)),
  }));
  const cells = [...line(from, to)];
  assert.deepEqual(
    [cells[0], cells.at(-1)].map(({ x, y }) => `${x},${y}`),
    [from, to].map(({ x, y }) => `${x},${y}`),
  );
  cells
    .slice(1)
    .forEach(({ x, y }, index) =>
      assert.equal(Math.max(Math.abs(x - cells[index].x), Math.abs(y - cells[index].y)), 1),
    );
});

property('any run of turns equals one rotation followed by one flip', (random) => {
  const original = {
    cells: [
      [0, 0],
      [1, 0],
      [2, 0, 3],
      [0, 1],
    ],
    width: 3,
    height: 2,
  };
  const turns = Array.from(
    { length: random(0, 7) },
    () => ['rotate', 'flip-x', 'flip-y'][Math.floor(random(0, 3))],
  );
  const { rotate, flip } = turns.reduce(posed, UPRIGHT);
  const shortest = [...Array(rotate / 90).fill('rotate'), ...(flip ? ['flip-x'] : [])];
  assert.deepEqual(shortest.reduce(turned, original), turns.reduce(turned, original));
});

property('painting only what changed gives the pixels of a full repaint', (random) => {
  const samples = new Uint8Array(Math.ceil(random(0, 40)));
  const painter = new Pixels(samples.length);
  let palette = Uint32Array.of(5, 6, 7, 8);
  for (let frame = 0; frame < 6; frame++) {
    samples[Math.floor(random(0, samples.length))] = random(0, 4);
    if (random(0, 1) < 0.2) palette = palette.map((pixel) => pixel + 9);
    painter.paint(samples, palette);
    assert.deepEqual(
      [...painter.pixels],
      [...samples].map((sample) => palette[sample]),
    );
  }
});

test('zoom steps visit the preset sizes, and halve below them', () => {
  const sizes = [40];
  while (sizes.length < 10) sizes.push(steppedZoom(sizes.at(-1), -1));
  assert.deepEqual(sizes, [40, 20, 10, 6, 5, 3, 2, 1, 0.5, 0.25]);
  assert.deepEqual(
    [0.25, 0.5, 1, 7.3, 40].map((zoom) => steppedZoom(zoom, 1)),
    [0.5, 1, 2, 10, 40],
  );
});

test('a busy torus opens covering the window, and a small pattern on it is framed closely', () => {
  const board = { width: 256, height: 160, edges: 'torus' };
  const glider = { x: 10, y: 10, width: 3, height: 3 };
  assert.deepEqual(covering(board, { x: 0, y: 0, width: 256, height: 160 }, SIZE), {
    x: 128,
    y: 80,
    zoom: 6,
  });
  assert.equal(covering(board, glider, SIZE), null);
  assert.deepEqual(framing(board, glider, SIZE), { x: 11.5, y: 11.5, zoom: 12 });
});

test('a tube clips a region in its bounded direction only', () => {
  const region = { x: -5, y: -5, width: 100, height: 100 };
  assert.deepEqual(clippedToBoard(region, { width: 0, height: 10 }), {
    x: -5,
    y: 0,
    width: 100,
    height: 10,
  });
});

test('brushes are round', () => {
  assert.deepEqual(
    [1, 3, 7].map((size) => [...dab({ x: 0, y: 0 }, size)].length),
    [1, 9, 37],
  );
});

test('a fill does not leak through a diagonal wall', () => {
  const picture = pictureOf(
    [
      [12, 10],
      [11, 11],
      [10, 12],
    ],
    { x: 10, y: 10, width: 4, height: 4 },
    'states',
  );
  assert.deepEqual(flood(picture, { x: 10, y: 10 }, () => true).sort(), [
    [10, 10],
    [10, 11],
    [11, 10],
  ]);
});

test('a Dead mark is not a live cell', () => {
  const picture = pictureOf(
    [
      [0, 0, 1],
      [1, 0, 2],
      [2, 0, 3],
    ],
    { x: 0, y: 0, width: 3, height: 1 },
    'marks',
  );
  assert.deepEqual(
    [0, 1, 2, 3].map((x) => stateAt(picture, { x, y: 0 })),
    [1, 0, 1, null],
  );
});
