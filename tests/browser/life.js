// The tests' own Life, cell by cell, from which expected pictures come.

export const BLINKER = [[0, 1], [1, 1], [2, 1]];
export const GLIDER = [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]];
export const R_PENTOMINO = [[1, 0], [2, 0], [0, 1], [1, 1], [1, 2]];

export const at = (cells, dx, dy) => cells.map(([x, y, ...state]) => [x + dx, y + dy, ...state]);
export const sorted = (cells) => [...cells].sort((a, b) => a[1] - b[1] || a[0] - b[0]);

/** Live-neighbour counts by "x,y", on the plane or on a torus. */
export function neighbourCounts(cells, torus = null) {
  const counts = new Map();
  for (const [x, y] of cells) {
    for (const [dx, dy] of [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]]) {
      const key = torus
        ? `${(x + dx + torus.width) % torus.width},${(y + dy + torus.height) % torus.height}`
        : `${x + dx},${y + dy}`;
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  }
  return counts;
}

export function stepped(cells, generations = 1, torus = null) {
  for (let step = 0; step < generations; step++) {
    const alive = new Set(cells.map(String));
    cells = [...neighbourCounts(cells, torus)]
      .filter(([key, count]) => count === 3 || (count === 2 && alive.has(key)))
      .map(([key]) => key.split(',').map(Number));
  }
  return sorted(cells);
}

/** Rows of text for a region: N New, S Survivor, d Dead and a full stop for empty. */
export function marks(now, before, { x, y, width, height }) {
  const [alive, was] = [now, before].map((cells) => new Set(cells.map(String)));
  const mark = (key) => (alive.has(key) ? (was.has(key) ? 'S' : 'N') : was.has(key) ? 'd' : '.');
  return Array.from({ length: height }, (_, row) =>
    Array.from({ length: width }, (_, column) => mark(`${x + column},${y + row}`)).join(''),
  );
}
