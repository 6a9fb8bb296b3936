// Life on a torus, one cell at a time: the reference that streamed pictures are held against.

import assert from 'node:assert/strict';

import { createRoom } from './watcher.js';

export class Torus {
  #generations;

  constructor(width, height, cells) {
    this.width = width;
    this.height = height;
    this.#generations = [new Uint8Array(width * height)];
    for (const [x, y] of cells) {
      this.#generations[0][y * width + x] = 1;
    }
  }

  #step(now) {
    const { width, height } = this;
    const next = new Uint8Array(now.length);
    for (let y = 0; y < height; y++) {
      const [up, row, down] = [y + height - 1, y, y + 1].map((each) => (each % height) * width);
      const column = (x) =>
        now[up + (x % width)] + now[row + (x % width)] + now[down + (x % width)];
      for (let x = 0; x < width; x++) {
        const neighbours = column(x + width - 1) + column(x) + column(x + 1) - now[row + x];
        next[row + x] = neighbours === 3 || (neighbours === 2 && now[row + x]) ? 1 : 0;
      }
    }
    return next;
  }

  /** 0 off the board, and before generation 0. */
  alive(generation, x, y) {
    while (this.#generations.length <= generation) {
      this.#generations.push(this.#step(this.#generations.at(-1)));
    }
    const inside = generation >= 0 && x >= 0 && y >= 0 && x < this.width && y < this.height;
    return inside ? this.#generations[generation][y * this.width + x] : 0;
  }

  /** Fails unless each sample is the mark of its cell, or with `states` of 2 whether it lives. */
  assertShownBy({ x, y, columns, samples, generation }, states = 3) {
    samples.forEach((sample, index) => {
      const [cellX, cellY] = [x + (index % columns), y + Math.floor(index / columns)];
      const before = states === 3 ? this.alive(generation - 1, cellX, cellY) : 0;
      const expected = this.alive(generation, cellX, cellY) + 2 * before;
      if (sample !== expected) {
        assert.fail(`(${cellX}, ${cellY}) at ${generation} is ${sample}, not ${expected}`);
      }
    });
  }
}

/** A session with a seeded soup on a torus, and its reference as `torus`. */
export async function createSoup(daemon, width, height) {
  const room = await createRoom(daemon, { board: { width, height } });
  await room.command('random', { seed: width, density: 0.4 });
  return { ...room, torus: new Torus(width, height, await room.cells()) };
}
