// The system clipboard, which holds RLE, and files that are dropped on the page.

import { toRle } from '../core/rle.js';
import { canEdit } from '../state/state.js';
import { openPattern } from './files.js';
import { pickFromFile } from './ghost.js';
import { eraseSelection, readShape } from './selection.js';

/** @import {App} from '../state/app.js' */

/**
 * Whether an event belongs to a text field or a dialog, and not to the board.
 * @param {Event} event
 */
export function isForAField({ target }) {
  const fields =
    'input:not([type=range], [type=checkbox], [type=radio], [type=color]), textarea, select, dialog';
  return target instanceof Element && target.closest(fields) !== null;
}

/** @param {string} text @returns {Promise<boolean>} Whether the browser allowed it. */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page served over plain HTTP to another machine has only the older way.
    const supply = (/** @type {ClipboardEvent} */ event) => {
      event.clipboardData?.setData('text/plain', text);
      event.preventDefault();
    };
    document.addEventListener('copy', supply);
    const copied = document.execCommand('copy');
    document.removeEventListener('copy', supply);
    return copied;
  }
}

/** @param {App} app @param {string} text @param {string} what */
export async function copyAndSay({ store }, text, what) {
  const copied = await copyText(text);
  store.set({
    notice: copied
      ? { text: `Copied ${what}.` }
      : { text: 'The browser did not allow copying.', error: true },
  });
  return copied;
}

/** @param {App} app */
export async function copySelection(app) {
  const { selection, session } = app.store.state;
  const shape = selection && (await readShape(app, selection));
  return shape !== null && copyAndSay(app, toRle(shape, session), 'the selection as RLE');
}

/** @param {App} app */
export async function cutSelection(app) {
  if (await copySelection(app)) eraseSelection(app);
}

/**
 * For a button: where the browser will not hand the clipboard over, a text box asks for it.
 * @param {App} app
 */
export async function pasteFromClipboard(app) {
  const text = await navigator.clipboard?.readText?.().catch(() => '');
  if (text) pickFromFile(app, text);
  else app.store.set({ dialog: 'paste' });
}

/** @param {App} app */
export function acceptPastesAndDrops(app) {
  const { store } = app;
  document.addEventListener('paste', (event) => {
    if (isForAField(event) || !canEdit(store.state)) return;
    // A spreadsheet offers both text and a picture of the cells, so text comes first.
    const body = event.clipboardData?.getData('text/plain') || event.clipboardData?.files[0];
    event.preventDefault();
    if (body) pickFromFile(app, body);
  });
  document.addEventListener('dragover', (event) => {
    if (isForAField(event)) return;
    event.preventDefault();
    if (!canEdit(store.state) && event.dataTransfer) event.dataTransfer.dropEffect = 'none';
    document.body.classList.toggle('dropping', canEdit(store.state));
  });
  document.addEventListener('dragleave', () => document.body.classList.remove('dropping'));
  document.addEventListener('drop', (event) => {
    document.body.classList.remove('dropping');
    if (isForAField(event)) return;
    event.preventDefault();
    const body = event.dataTransfer?.files[0] ?? event.dataTransfer?.getData('text/plain');
    if (body && canEdit(store.state)) openPattern(app, body);
  });
}
