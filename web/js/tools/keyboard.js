// Shortcuts, and editing by keyboard. The help sheet and the tooltips read the same table.

import { cellOf, visibleRegion } from '../core/camera.js';
import { clippedToBoard, holds, isOnBoard, spanning } from '../core/region.js';
import { SPEEDS, speedStop } from '../core/speed.js';
import { prefer } from '../state/preferences.js';
import { canEdit, inSaga } from '../state/state.js';
import { copySelection, cutSelection, isForAField } from './clipboard.js';
import { chooseFile } from './files.js';
import { turnHeld } from './ghost.js';
import { beginGesture } from './pointer.js';
import { eraseSelection, nudgeSelection, selectAll } from './selection.js';

/** @import {App} from '../state/app.js' */
/** @import {Sheet, Tool} from '../state/state.js' */

/**
 * @typedef {object} Shortcut
 * @property {string[]} keys The first is the one shown.
 * @property {string} label
 * @property {boolean} [edits]
 * @property {(app: App) => unknown} [run] Absent where the browser or the cell cursor handles it.
 */

/** @param {App} app @param {Tool} tool */
export function useTool({ store }, tool) {
  const keepsSelection = tool === 'select' || tool === 'pan';
  store.set({ tool, ghost: null, selection: keepsSelection ? store.state.selection : null });
}

/** @param {App} app @param {Sheet} sheet */
function showSheet({ store }, sheet) {
  if (!inSaga(store.state)) store.set({ sheet });
}

/** @param {App} app @param {1 | -1} direction */
function changeSpeed({ store, commands }, direction) {
  const speed = SPEEDS[speedStop(store.state.session.speed) + direction];
  if (speed) commands.run({ command: 'speed', ...speed });
}

/** @param {App} app @param {'undo' | 'redo'} command */
function retrace({ store, commands }, command) {
  if (store.state.session.history[`can_${command}`]) commands.run({ command });
}

/** @type {Record<string, Shortcut[]>} */
export const SHORTCUTS = {
  Time: [
    {
      keys: ['Space'],
      label: 'Play or pause',
      edits: true,
      run: ({ commands }) => commands.togglePlay(),
    },
    {
      keys: ['.', 'N'],
      label: 'Step forward',
      edits: true,
      run: ({ commands }) => commands.forward(),
    },
    {
      keys: [','],
      label: 'Step back',
      edits: true,
      run: ({ commands }) => commands.run({ command: 'rewind' }),
    },
    { keys: [']'], label: 'Faster', edits: true, run: (app) => changeSpeed(app, 1) },
    { keys: ['['], label: 'Slower', edits: true, run: (app) => changeSpeed(app, -1) },
    { keys: ['Ctrl+Z'], label: 'Undo', edits: true, run: (app) => retrace(app, 'undo') },
    {
      keys: ['Ctrl+Shift+Z', 'Ctrl+Y'],
      label: 'Redo',
      edits: true,
      run: (app) => retrace(app, 'redo'),
    },
  ],
  Tools: [
    { keys: ['D'], label: 'Draw', edits: true, run: (app) => useTool(app, 'draw') },
    { keys: ['E'], label: 'Erase', edits: true, run: (app) => useTool(app, 'erase') },
    { keys: ['S'], label: 'Select', run: (app) => useTool(app, 'select') },
    { keys: ['H'], label: 'Pan', run: (app) => useTool(app, 'pan') },
    { keys: ['Arrows'], label: 'Move the cell cursor' },
    { keys: ['Enter'], label: 'Use the tool at the cursor', edits: true },
    { keys: ['Shift+Arrows'], label: 'Select from the cursor' },
    { keys: ['Alt+Arrows'], label: 'Move the selection', edits: true },
  ],
  Selection: [
    { keys: ['Ctrl+A'], label: 'Select all', run: selectAll },
    { keys: ['Ctrl+C'], label: 'Copy', run: copySelection },
    { keys: ['Ctrl+X'], label: 'Cut', edits: true, run: cutSelection },
    { keys: ['Ctrl+V'], label: 'Paste', edits: true },
    { keys: ['Delete', 'Backspace'], label: 'Delete', edits: true, run: eraseSelection },
    { keys: ['R'], label: 'Rotate', edits: true, run: (app) => turnHeld(app, 'rotate') },
    {
      keys: ['X'],
      label: 'Flip left and right',
      edits: true,
      run: (app) => turnHeld(app, 'flip-x'),
    },
    {
      keys: ['Y'],
      label: 'Flip top and bottom',
      edits: true,
      run: (app) => turnHeld(app, 'flip-y'),
    },
    {
      keys: ['Escape'],
      label: 'Let go',
      run: ({ store }) =>
        store.set({ ghost: null, selection: null, highlights: [], following: null }),
    },
  ],
  View: [
    { keys: ['+', '='], label: 'Zoom in', run: ({ lens }) => lens.zoomStep(1) },
    { keys: ['-'], label: 'Zoom out', run: ({ lens }) => lens.zoomStep(-1) },
    { keys: ['F'], label: 'Fit', run: ({ lens }) => lens.fit() },
    {
      keys: ['G'],
      label: 'Grid lines',
      run: ({ store }) => prefer(store, { grid: !store.state.preferences.grid }),
    },
    { keys: ['1'], label: 'Main', run: (app) => showSheet(app, 'main') },
    { keys: ['2'], label: 'Neighbours', run: (app) => showSheet(app, 'neighbours') },
    { keys: ['3'], label: 'Template', run: (app) => showSheet(app, 'template') },
    { keys: ['Ctrl+O'], label: 'Open a file', edits: true, run: chooseFile },
    { keys: ['?'], label: 'Help', run: ({ store }) => store.set({ dialog: 'help' }) },
  ],
};

const ALL = Object.values(SHORTCUTS).flat();

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * The key to show for an action, as this system writes it.
 * @param {string} label
 */
export function keyFor(label) {
  const key = ALL.find((shortcut) => shortcut.label === label)?.keys[0];
  return /Mac|iP/.test(navigator.platform) ? key?.replace('Ctrl+', '⌘').replace('Alt+', '⌥') : key;
}

/** @param {KeyboardEvent} event */
function chord({ key, altKey, ctrlKey, metaKey, shiftKey }) {
  const name = key === ' ' ? 'Space' : key.length === 1 ? key.toUpperCase() : key;
  // Some layouts need Alt or AltGr for punctuation. With anything else, it is the browser's.
  if (altKey) return /^\W$/.test(name) ? name : `Alt+${name}`;
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? 'Shift+' : ''}${name}` : name;
}

/** @param {App} app @param {number} dx @param {number} dy @param {boolean} selecting */
function moveCursor({ store, lens }, dx, dy, selecting) {
  const { cursor: from, camera, stage, session, selection } = store.state;
  const to = from ? { x: from.x + dx, y: from.y + dy } : cellOf(camera);
  if (from && isOnBoard(from, session.board) && !isOnBoard(to, session.board)) return;
  store.set({ cursor: to, cursorByKeys: true });
  if (selecting && from) {
    // The corner opposite the cursor stays where it is.
    const held = selection && holds(selection, from) ? selection : spanning(from, from);
    const anchor = {
      x: from.x === held.x ? held.x + held.width - 1 : held.x,
      y: from.y === held.y ? held.y + held.height - 1 : held.y,
    };
    store.set({ selection: clippedToBoard(spanning(anchor, to), session.board) });
  }
  const inner = visibleRegion(camera, { width: stage.width * 0.8, height: stage.height * 0.8 });
  if (!holds(inner, to) && !inSaga(store.state)) lens.pan(-dx * camera.zoom, -dy * camera.zoom);
}

/**
 * The keys that act on the board only while it has the focus.
 * @param {App} app
 * @param {KeyboardEvent} event
 */
function boardKey(app, event) {
  const { state } = app.store;
  const arrow = ARROWS[event.key];
  if (arrow && event.altKey) {
    if (!state.selection || !canEdit(state)) return false;
    nudgeSelection(app, ...arrow);
  } else if (arrow) moveCursor(app, ...arrow, event.shiftKey);
  else if (event.key === 'Enter' && state.cursor)
    beginGesture(app, state.cursor)?.end?.(state.cursor, event.shiftKey);
  else return false;
  return true;
}

/** @param {App} app @param {HTMLElement} board */
export function listenToKeys(app, board) {
  document.addEventListener('keydown', (event) => {
    if (isForAField(event) || event.defaultPrevented || document.querySelector('dialog[open]'))
      return;
    const onBoard = event.target === board || event.target === document.body;
    if (onBoard && boardKey(app, event)) return event.preventDefault();
    const name = chord(event);
    // These keys already mean something to a control reached by Tab, an open menu or selected text.
    if (
      name === 'Space' &&
      event.target instanceof Element &&
      event.target.matches('button, [type=checkbox], [type=color], .body, pre')
    )
      return;
    if (name === 'Escape' && document.querySelector('.popover:popover-open')) return;
    if (name === 'Ctrl+C' && getSelection()?.isCollapsed === false) return;
    const shortcut = ALL.find(({ keys }) => keys.includes(name));
    if (!shortcut?.run || (shortcut.edits && !canEdit(app.store.state))) return;
    event.preventDefault();
    shortcut.run(app);
  });
  // After a mouse click on a button the keys go back to the board, so that Space still plays.
  document.addEventListener('click', ({ detail: clicks }) => {
    if (clicks === 0) return;
    setTimeout(() => {
      const busy = document.querySelector('dialog[open], .popover:popover-open');
      if (!busy && document.activeElement?.matches('button')) board.focus({ preventScroll: true });
    });
  });
}
