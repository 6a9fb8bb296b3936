// Drawing, erasing and filling. A stroke shows at once and is sent whole, so it is one undo.

import { stateAt } from '../core/picture.js';
import { isOnBoard } from '../core/region.js';
import { dab, flood, line } from '../core/stroke.js';
import { activeBrushState, activeTool, inSaga } from '../state/state.js';
import { painting } from './edits.js';

/** @import {Cell, Point} from '../core/types.js' */
/** @import {App} from '../state/app.js' */
/** @import {PageStore, Stroke} from '../state/state.js' */
/** @import {Gesture} from './pointer.js' */

/** As many cells as one request can safely hold. */
const MOST_CELLS = 50_000;
/** Below this many pixels a cell, a pointer cannot mean one cell. */
const LEAST_ZOOM = 0.25;
/**
 * How long a stroke stays on top after its reply, so that it does not blink before its frame comes.
 */
const PAUSED_LINGER_MS = 300;
const PLAYING_LINGER_MS = 50;

/** @param {PageStore} store @param {Stroke | null} old @param {Stroke | null} fresh */
function replaceStroke(store, old, fresh) {
  store.set({
    strokes: [...store.state.strokes.filter((stroke) => stroke !== old), ...(fresh ? [fresh] : [])],
  });
}

/** @param {App} app @param {Stroke} stroke Already on show. */
async function send({ store, commands }, stroke) {
  const before = store.state.picture;
  const done =
    stroke.cells.length > 0 &&
    (await commands.run(painting(store.state, stroke.cells, stroke.state)));
  const { picture, session } = store.state;
  const awaitsFrame = done && (picture === before || session.running);
  const linger = session.running ? PLAYING_LINGER_MS : PAUSED_LINGER_MS;
  setTimeout(() => replaceStroke(store, stroke, null), awaitsFrame ? linger : 0);
}

/** @param {App} app @param {Point} start @returns {Gesture | null} */
export function beginStroke(app, start) {
  const { store } = app;
  const { state } = store;
  if (state.camera.zoom < LEAST_ZOOM) {
    store.set({ notice: { text: 'Zoom in to draw.' } });
    return null;
  }
  const value = activeTool(state) === 'erase' ? 0 : activeBrushState(state);
  const steady = !state.session.running || state.sheet === 'template' || inSaga(state);
  const toggles = steady && state.brushSize === 1 && stateAt(state.picture, start) === value;
  /** @type {Map<string, Cell>} */
  const touched = new Map();
  let last = start;
  /** @type {Stroke} */
  let stroke = { cells: [], state: value };

  /** @param {Point} to @param {number} paint */
  const extend = (to, paint) => {
    for (const centre of line(last, to)) {
      for (const cell of dab(centre, state.brushSize)) {
        if (touched.size < MOST_CELLS && isOnBoard(cell, state.session.board)) {
          touched.set(`${cell.x},${cell.y}`, [cell.x, cell.y]);
        }
      }
    }
    last = to;
    replaceStroke(store, stroke, (stroke = { cells: [...touched.values()], state: paint }));
  };

  // A click on a cell that already has the brush's state empties it; a drag always paints.
  extend(start, toggles ? 0 : value);
  return {
    move: (cell) => extend(cell, value),
    end: () => send(app, stroke),
    cancel: () => replaceStroke(store, stroke, null),
  };
}

/**
 * Paints the patch of one colour around a cell.
 * @param {App} app
 * @param {Point} start
 */
export function fillFrom(app, start) {
  const { picture, session } = app.store.state;
  if (!picture) return;
  const cells = flood(picture, start, (cell) => isOnBoard(cell, session.board));
  const stroke = { cells, state: activeBrushState(app.store.state) };
  replaceStroke(app.store, null, stroke);
  send(app, stroke);
}
