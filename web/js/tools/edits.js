// Builds the commands that put cells down.

import { boundsOf } from '../core/region.js';
import { toRle } from '../core/rle.js';
import { shapeIn } from '../core/shape.js';
import { layerField } from '../state/state.js';

/** @import {Cell, Command} from '../core/types.js' */
/** @import {State} from '../state/state.js' */

/** Longer lists go as RLE, which keeps a request well under the limit on JSON bodies. */
const LONGEST_LIST = 2000;

/** @param {State} state @param {Cell[]} cells In board coordinates. @returns {Command} */
export function injection(state, cells) {
  const bounds = boundsOf(cells);
  if (!bounds || cells.length <= LONGEST_LIST)
    return { command: 'inject', cells, ...layerField(state) };
  const text = toRle(shapeIn(cells, bounds), state.session);
  return { command: 'inject', text, x: bounds.x, y: bounds.y, ...layerField(state) };
}

/**
 * Gives cells one state.
 * @param {State} state
 * @param {Cell[]} cells
 * @param {number} value
 * @returns {Command}
 */
export function painting(state, cells, value) {
  if (value === 0) return { command: 'erase', cells, ...layerField(state) };
  return injection(state, state.session.states > 2 ? cells.map(([x, y]) => [x, y, value]) : cells);
}
