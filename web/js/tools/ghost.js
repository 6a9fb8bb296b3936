// A pattern in hand: it follows the pointer, turns, and lands where the user clicks.

import { boardRegion, cellOf } from '../core/camera.js';
import { boundsOf } from '../core/region.js';
import { placedAt, posed, shapeIn, shifted, turned, UPRIGHT } from '../core/shape.js';
import { attempt } from '../state/app.js';
import { layerField } from '../state/state.js';
import { injection } from './edits.js';
import { openPattern } from './files.js';
import { turnSelection } from './selection.js';

/** @import {Turn} from '../core/shape.js' */
/** @import {Command, Pattern, Point} from '../core/types.js' */
/** @import {App} from '../state/app.js' */

/** A larger pattern is opened whole, since it could not follow the pointer smoothly. */
const MOST_GHOST_CELLS = 100_000;

/**
 * @param {App} app
 * @param {Pattern} pattern
 * @param {string | null} library
 * @param {Blob | string} source
 */
async function takeUp(app, pattern, library, source) {
  const { store } = app;
  const { session, cursor, camera, sheet } = store.state;
  const cells = pattern.cells && pattern.cells.length <= MOST_GHOST_CELLS ? pattern.cells : null;
  const board = boardRegion(session.board);
  const bounds = cells && boundsOf(cells);
  if (cells && !bounds) throw new Error('There are no live cells in that.');
  if (
    !cells ||
    !bounds ||
    (board && (bounds.width > board.width || bounds.height > board.height))
  ) {
    return openPattern(app, source);
  }
  const rule =
    sheet !== 'template' && pattern.rule && pattern.rule !== session.rule ? pattern.rule : null;
  const title = pattern.title || pattern.name || 'Pasted cells';
  store.set({
    ghost: { title, shape: shapeIn(cells, bounds), pose: UPRIGHT, library, rule, source },
    selection: null,
    cursor: cursor ?? cellOf(camera),
  });
}

/** @param {App} app @param {string} name */
export function pickFromLibrary(app, name) {
  return attempt(app.store, async () => {
    /** @type {Pattern} */
    const pattern = await app.api.get(`patterns/${encodeURIComponent(name)}`);
    if (!pattern.rle)
      throw new Error('That pattern is too large to place. Start a session from it instead.');
    await takeUp(app, pattern, name, pattern.rle);
  });
}

/** @param {App} app @param {Blob | string} body A pattern in any format. */
export function pickFromFile(app, body) {
  return attempt(app.store, async () => {
    const query = { rule: app.store.state.session.rule };
    await takeUp(app, await app.api.json('POST', 'patterns/parse', { query, body }), null, body);
  });
}

/**
 * Turns the pattern in hand, or else the selection.
 * @param {App} app
 * @param {Turn} turn
 */
export function turnHeld(app, turn) {
  const { ghost } = app.store.state;
  if (!ghost) return turnSelection(app, turn);
  app.store.set({
    ghost: { ...ghost, shape: turned(ghost.shape, turn), pose: posed(ghost.pose, turn) },
  });
}

/**
 * @param {App} app
 * @param {Point} cell
 * @param {boolean} keep Whether to hold on to it for another copy.
 */
export async function placeGhost({ store, commands }, cell, keep) {
  const { state } = store;
  const { ghost } = state;
  if (!ghost) return;
  const { x, y } = placedAt(ghost.shape, cell);
  const { rotate, flip } = ghost.pose;
  const pose = { ...(rotate ? { rotate } : {}), ...(flip ? { flip: 'x' } : {}) };
  const states = ghost.shape.cells.reduce((most, [, , value = 1]) => Math.max(most, value + 1), 2);
  const session = ghost.rule ? { ...state.session, rule: ghost.rule, states } : state.session;
  /** @type {Command} */
  const inject = ghost.library
    ? { command: 'inject', pattern: ghost.library, x, y, ...pose, ...layerField(state) }
    : injection({ ...state, session }, shifted(ghost.shape.cells, x, y));
  if (!keep) store.set({ ghost: null });
  const placed = await commands.run(
    ...(ghost.rule ? [{ command: 'rule', rule: ghost.rule }] : []),
    inject,
  );
  if (!placed && !store.state.ghost) store.set({ ghost });
}
