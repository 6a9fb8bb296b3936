// A naive Life in JavaScript, where the REST and browser tests get their expected values. It
// keeps each cell's age and the Dead marks outright, which the daemon derives.

export const GLIDER = [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]];
export const BLINKER = [[0, 1], [1, 1], [2, 1]];
export const BLOCK = [[0, 0], [1, 0], [0, 1], [1, 1]];
export const R_PENTOMINO = [[1, 0], [2, 0], [0, 1], [1, 1], [1, 2]];

export const inRowOrder = (cells) => [...cells].sort((a, b) => a[1] - b[1] || a[0] - b[0]);
export const moved = (cells, dx, dy) => cells.map(([x, y, ...rest]) => [x + dx, y + dy, ...rest]);

export function cellsOf({ x = 0, y = 0, width, height }) {
  return Array.from({ length: width * height }, (_, i) => [
    x + (i % width),
    y + Math.floor(i / width),
  ]);
}

export function boundsOf(cells) {
  if (cells.length === 0) {
    return null;
  }
  const [xs, ys] = [0, 1].map((axis) => cells.map((cell) => cell[axis]));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x + 1, height: Math.max(...ys) - y + 1 };
}

/** A function that gives whole numbers below its argument, the same for the same seed. */
export function seeded(seed) {
  let state = seed * 7919 + 1;
  return (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
}

export function soup(region, seed) {
  const random = seeded(seed);
  return cellsOf(region).filter(() => random(100) < 40);
}

const fromKeys = (keys) => inRowOrder([...keys].map((key) => key.split(',').map(Number)));

export class World {
  generation = 0;
  /** From "x,y" to the age of the live cell there. */
  ages = new Map();
  dead = new Set();

  /** The board is null, a torus, or has dead edges. */
  constructor(cells = [], { board = null, birth = [3], survival = [2, 3] } = {}) {
    Object.assign(this, { board, birth, survival });
    this.add(cells);
  }

  copy() {
    return Object.assign(new World(), this, { ages: new Map(this.ages), dead: new Set(this.dead) });
  }

  /** Null beyond a dead edge. */
  #key(x, y) {
    if (!this.board) {
      return `${x},${y}`;
    }
    const { width, height, edges } = this.board;
    const [column, row] = [((x % width) + width) % width, ((y % height) + height) % height];
    return edges === 'dead' && (column !== x || row !== y) ? null : `${column},${row}`;
  }

  #counts(withSelf) {
    const counts = new Map();
    for (const [x, y] of this.layer('live')) {
      for (const [dx, dy] of cellsOf({ x: -1, y: -1, width: 3, height: 3 })) {
        const key = this.#key(x + dx, y + dy);
        if (key && (dx || dy || withSelf)) {
          counts.set(key, (counts.get(key) ?? 0) + 1);
        }
      }
    }
    return counts;
  }

  step(generations = 1) {
    for (let i = 0; i < generations; i++) {
      const counts = this.#counts(false);
      const next = new Map();
      for (const key of new Set([...counts.keys(), ...this.ages.keys()])) {
        const age = this.ages.get(key) ?? -1;
        if ((age < 0 ? this.birth : this.survival).includes(counts.get(key) ?? 0)) {
          next.set(key, age + 1);
        }
      }
      this.dead = new Set([...this.ages.keys()].filter((key) => !next.has(key)));
      this.ages = next;
      this.generation++;
    }
    return this;
  }

  add(cells) {
    for (const key of cells.map(([x, y]) => this.#key(x, y))) {
      this.ages.set(key, this.ages.get(key) ?? 0);
      this.dead.delete(key);
    }
    return this;
  }

  erase(cells) {
    for (const key of cells.map(([x, y]) => this.#key(x, y))) {
      this.ages.delete(key);
      this.dead.delete(key);
    }
    return this;
  }

  toggle(cells) {
    for (const cell of cells) {
      this[this.ages.has(this.#key(...cell)) ? 'erase' : 'add']([cell]);
    }
    return this;
  }

  swapChanged() {
    const [born, died] = [this.layer('new'), this.layer('dead')];
    this.erase(born).add(died);
    born.forEach((cell) => this.dead.add(cell.join()));
    return this;
  }

  aged(test) {
    return fromKeys([...this.ages].filter(([, age]) => test(age)).map(([key]) => key));
  }

  neighbours(withSelf = false) {
    const counts = this.#counts(withSelf);
    return fromKeys(counts.keys()).map((cell) => [...cell, counts.get(cell.join())]);
  }

  layer(name) {
    return {
      live: () => fromKeys(this.ages.keys()),
      new: () => this.aged((age) => age === 0),
      survivor: () => this.aged((age) => age > 0),
      dead: () => fromKeys(this.dead),
      next: () => this.copy().step().layer('live'),
      neighbours: () => this.neighbours(),
    }[name]();
  }
}

export const stepped = (cells, generations = 1, board = null) =>
  new World(cells, { board }).step(generations).layer('live');

/** Rows of text for a region: N New, S Survivor, d Dead and a full stop for empty. */
export function marks(now, before, { x, y, width, height }) {
  const [alive, was] = [now, before].map((cells) => new Set(cells.map(String)));
  const mark = (key) => (alive.has(key) ? (was.has(key) ? 'S' : 'N') : was.has(key) ? 'd' : '.');
  return Array.from({ length: height }, (_, row) =>
    Array.from({ length: width }, (_, column) => mark(`${x + column},${y + row}`)).join(''),
  );
}
