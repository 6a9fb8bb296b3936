// Selecting a region, and everything that can be done to one.

import { boardRegion, cellOf, centreOf } from '../core/camera.js';
import { clippedToBoard, holds, spanning } from '../core/region.js';
import { placedAt, shapeIn, shifted, turned } from '../core/shape.js';
import { attempt } from '../state/app.js';
import { canEdit, layerField } from '../state/state.js';
import { injection } from './edits.js';

/** @import {Shape, Turn} from '../core/shape.js' */
/** @import {Command, Point, Region} from '../core/types.js' */
/** @import {App} from '../state/app.js' */
/** @import {Gesture} from './pointer.js' */

const FILL_DENSITY = 0.35;

/** @param {App} app @param {Region} region @returns {Promise<Shape | null>} */
export function readShape({ store, api, commands }, region) {
  return attempt(store, async () => {
    const { cells } = await api.get(commands.path('/cells'), {
      ...region,
      ...layerField(store.state),
    });
    return shapeIn(cells, region);
  });
}

/** @param {App} app @param {Region} region @returns {Command} */
const erasure = ({ store }, region) => ({ command: 'erase', region, ...layerField(store.state) });

/**
 * Empties one region and puts a shape in another, as one undo.
 * @param {App} app
 * @param {Region} from
 * @param {Shape} shape
 * @param {Region} to
 */
async function relocate(app, from, shape, to) {
  const { store, commands } = app;
  const cells = shifted(shape.cells, to.x, to.y);
  const moved =
    cells.length === 0 || (await commands.run(erasure(app, from), injection(store.state, cells)));
  // The user may have selected something else while the request was out.
  if ([from, to].includes(/** @type {Region} */ (store.state.selection))) {
    store.set({ selection: moved ? clippedToBoard(to, store.state.session.board) : from });
  }
}

/** @param {App} app @param {Region} from @param {Point} start @returns {Gesture} */
function beginMove(app, from, start) {
  const { store } = app;
  let to = from;
  const lifting = readShape(app, from).then((lifted) => {
    store.set({ lifted });
    return lifted;
  });
  /** @param {boolean} drop */
  const finish = async (drop) => {
    const shape = await lifting;
    if (drop && shape && (to.x !== from.x || to.y !== from.y)) await relocate(app, from, shape, to);
    else store.set({ selection: from });
    store.set({ lifted: null });
  };
  return {
    move(cell) {
      to = { ...from, x: from.x + cell.x - start.x, y: from.y + cell.y - start.y };
      store.set({ selection: to });
    },
    end: () => finish(true),
    cancel: () => finish(false),
  };
}

/**
 * Drags out a selection, or moves the one under the pointer.
 * @param {App} app
 * @param {Point} start
 * @returns {Gesture}
 */
export function beginSelecting(app, start) {
  const { store } = app;
  const { selection, session } = store.state;
  if (selection && holds(selection, start) && canEdit(store.state))
    return beginMove(app, selection, start);
  store.set({ selection: null });
  return {
    move: (cell) => store.set({ selection: clippedToBoard(spanning(start, cell), session.board) }),
    cancel: () => store.set({ selection }),
  };
}

/** @param {App} app */
export function selectAll({ store }) {
  const { session, moment, sheet } = store.state;
  const board = boardRegion(session.board);
  store.set({
    tool: 'select',
    selection: sheet === 'template' ? (board ?? moment.bounds) : (moment.bounds ?? board),
  });
}

/** @param {App} app @param {Turn} turn */
export async function turnSelection(app, turn) {
  const from = app.store.state.selection;
  const shape = from && (await readShape(app, from));
  if (!from || !shape) return;
  const next = turned(shape, turn);
  await relocate(app, from, next, placedAt(next, cellOf(centreOf(from))));
}

/** @param {App} app @param {number} dx @param {number} dy */
export async function nudgeSelection(app, dx, dy) {
  const from = app.store.state.selection;
  const shape = from && (await readShape(app, from));
  if (from && shape) await relocate(app, from, shape, { ...from, x: from.x + dx, y: from.y + dy });
}

/** @param {App} app */
export function eraseSelection(app) {
  const region = app.store.state.selection;
  if (region) app.commands.run(erasure(app, region));
}

/** @param {App} app */
export function randomiseSelection(app) {
  const { state } = app.store;
  if (!state.selection) return;
  const random = {
    command: 'inject',
    density: FILL_DENSITY,
    region: state.selection,
    ...layerField(state),
  };
  app.commands.run(erasure(app, state.selection), random);
}
