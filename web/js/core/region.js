// Rectangles of cells.

/** @import {Board, Cell, Point, Region} from './types.js' */

/** @param {Region} region @param {Point} point */
export function holds(region, { x, y }) {
  return (
    x >= region.x && y >= region.y && x < region.x + region.width && y < region.y + region.height
  );
}

/** @param {Region} outer @param {Region} inner */
export function covers(outer, inner) {
  return (
    inner.x >= outer.x &&
    inner.y >= outer.y &&
    inner.x + inner.width <= outer.x + outer.width &&
    inner.y + inner.height <= outer.y + outer.height
  );
}

/**
 * The region with these two cells at opposite corners.
 * @param {Point} a
 * @param {Point} b
 * @returns {Region}
 */
export function spanning(a, b) {
  return {
    x: Math.min(a.x, b.x),
    y: Math.min(a.y, b.y),
    width: Math.abs(a.x - b.x) + 1,
    height: Math.abs(a.y - b.y) + 1,
  };
}

/** @param {Region} region @param {number} margin @returns {Region} */
export function grown({ x, y, width, height }, margin) {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

/** @param {Region} a @param {Region} b @returns {Region | null} */
export function overlap(a, b) {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : null;
}

/**
 * The part of a region that lies on the board.
 * @param {Region} region
 * @param {Board | null} board
 */
export function clippedToBoard(region, board) {
  return overlap(region, {
    ...region,
    ...(board?.width ? { x: 0, width: board.width } : {}),
    ...(board?.height ? { y: 0, height: board.height } : {}),
  });
}

/** @param {Point} cell @param {Board | null} board */
export const isOnBoard = (cell, board) => clippedToBoard(spanning(cell, cell), board) !== null;

/** @param {Cell[]} cells @returns {Region | null} */
export function boundsOf(cells) {
  if (cells.length === 0) return null;
  const low = { x: Infinity, y: Infinity };
  const high = { x: -Infinity, y: -Infinity };
  for (const [x, y] of cells) {
    low.x = Math.min(low.x, x);
    low.y = Math.min(low.y, y);
    high.x = Math.max(high.x, x);
    high.y = Math.max(high.y, y);
  }
  return spanning(low, high);
}
