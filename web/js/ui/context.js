// The bar at the top of the board, which shows only what suits the thing in hand.

import { stateColour } from '../core/palette.js';
import { ruleName } from '../core/rules.js';
import { counted } from '../core/words.js';
import { countedRegion } from '../state/readings.js';
import { activeBrushState, activeTool, canEdit, inSaga, lookOf } from '../state/state.js';
import { copySelection, cutSelection } from '../tools/clipboard.js';
import { openPattern } from '../tools/files.js';
import { turnHeld } from '../tools/ghost.js';
import { eraseSelection, randomiseSelection } from '../tools/selection.js';
import { button, iconButton, numberInput, segmented, swatch, toggle } from './controls.js';
import { fill, h, needs, setPressed, setText } from './dom.js';

/** @import {App} from '../state/app.js' */
/** @import {State} from '../state/state.js' */
/** @import {Child} from './dom.js' */

/**
 * @param {App} app
 * @param {string} label
 * @param {(state: State) => unknown} when
 * @param {Child[]} children
 */
function bar({ store }, label, when, ...children) {
  const element = h('div.bar.float', { role: 'group', 'aria-label': label }, ...children);
  store.watch(
    ['session', 'role', 'sheet', 'tool', 'ghost', 'selection', 'following', 'recording'],
    (state) => {
      element.hidden = !when(state);
    },
  );
  return element;
}

/** @param {App} app */
function turnButtons(app) {
  return [
    iconButton('rotate', 'Rotate', () => turnHeld(app, 'rotate')),
    iconButton('flip-x', 'Flip left and right', () => turnHeld(app, 'flip-x')),
    iconButton('flip-y', 'Flip top and bottom', () => turnHeld(app, 'flip-y')),
  ];
}

/** @param {App} app */
function selectionBar(app) {
  const { store, commands } = app;
  const size = h('span.caption');
  const swap = iconButton('swap', 'Swap alive and dead', () =>
    commands.run({ command: 'swap', region: store.state.selection }),
  );
  store.watch(['selection', 'session', 'sheet'], ({ selection, session, sheet }) => {
    if (selection) setText(size, `${selection.width} × ${selection.height}`);
    swap.hidden = session.states > 2 || sheet === 'template';
  });
  const edits = [
    iconButton('cut', 'Cut', () => cutSelection(app)),
    ...turnButtons(app),
    iconButton('dice', 'Random fill', () => randomiseSelection(app)),
    swap,
    iconButton('trash', 'Delete', () => eraseSelection(app)),
  ];
  return bar(
    app,
    'Selection',
    (state) => state.selection && !state.ghost,
    size,
    iconButton('copy', 'Copy', () => copySelection(app)),
    ...edits.map((element) => needs('edit', element)),
    iconButton('close', 'Let go', () => store.set({ selection: null })),
  );
}

/** @param {App} app */
function ghostBar(app) {
  const { store } = app;
  const title = h('span.caption');
  const rule = button(
    '',
    () => store.state.ghost && store.set({ ghost: { ...store.state.ghost, rule: null } }),
  );
  const ruleNote = h('span.row', {}, h('span.caption.warning'), rule);
  store.watch(['ghost'], ({ ghost }) => {
    if (!ghost) return;
    fill(title, 'Click to place ', h('strong', {}, ghost.title));
    ruleNote.hidden = !ghost.rule;
    setText(ruleNote.children[0], `The rule becomes ${ruleName(ghost.rule ?? '') ?? ghost.rule}`);
    setText(rule, 'Keep this rule');
  });
  return bar(
    app,
    'Pattern in hand',
    (state) => state.ghost,
    title,
    ...turnButtons(app),
    ruleNote,
    button('Replace all', () => store.state.ghost && openPattern(app, store.state.ghost.source)),
    iconButton('close', 'Let go', () => store.set({ ghost: null })),
  );
}

/** @param {App} app */
function sagaBrushes({ store }) {
  const brushes = ['White', 'Blue', 'Pink'].map((name, value) => {
    const onclick = () =>
      store.set({ brushState: value, tool: store.state.tool === 'fill' ? 'fill' : 'draw' });
    const element = h(
      'button',
      { type: 'button', onclick },
      swatch(stateColour({ ...lookOf(store.state), saga: true }, value)),
      name,
    );
    store.watch(['brushState', 'session'], (state) =>
      setPressed(element, activeBrushState(state) === value),
    );
    return element;
  });
  return h('div.segmented', { role: 'group', 'aria-label': 'Colour' }, ...brushes);
}

/** @param {App} app */
function brushBar(app) {
  const { store } = app;
  const sizes = segmented(
    'Brush size',
    [
      [1, '1'],
      [3, '3'],
      [7, '7'],
      [15, '15'],
    ],
    (brushSize) => store.set({ brushSize }),
  );
  const sizeGroup = h('span.row', {}, h('span.caption', {}, 'Brush'), sizes.element);
  const number = numberInput('State to draw', { value: 1, min: 1 });
  number.addEventListener(
    'input',
    () => number.validity.valid && store.set({ brushState: number.valueAsNumber }),
  );
  const sample = swatch('');
  const stateGroup = h('span.row', {}, h('span.caption', {}, 'State'), sample, number);
  const colours = sagaBrushes(app);
  store.watch(['brushSize', 'brushState', 'session', 'tool'], (state) => {
    sizes.show(state.brushSize);
    sizeGroup.hidden = activeTool(state) === 'fill';
    colours.hidden = !inSaga(state);
    stateGroup.hidden = inSaga(state) || state.session.states === 2 || activeTool(state) !== 'draw';
    number.max = String(state.session.states - 1);
    sample.style.background = stateColour(lookOf(state), activeBrushState(state));
  });
  const drawing = (/** @type {State} */ state) =>
    ['draw', 'erase', 'fill'].includes(activeTool(state)) && !state.ghost && !state.selection;
  const element = bar(app, 'Brush', drawing, colours, sizeGroup, stateGroup);
  element.classList.add('brush');
  return element;
}

/** @param {App} app */
function neighboursBar(app) {
  const { store } = app;
  const hint = h('span.caption');
  store.watch(['camera', 'stage', 'sheet'], (state) => {
    if (state.sheet !== 'neighbours') return;
    const digits = state.camera.zoom >= 12 ? 'Live cells are ringed' : 'Zoom in for the numbers';
    setText(hint, countedRegion(state) ? digits : 'Zoom in to count neighbours');
  });
  const self = toggle('Count the cell itself', (countSelf) => store.set({ countSelf }));
  return bar(app, 'Neighbours', (state) => state.sheet === 'neighbours', hint, self.element);
}

/** @param {App} app */
function templateBar(app) {
  const reset = async () =>
    (await app.commands.runCropping({ command: 'reset' })) && app.store.set({ sheet: 'main' });
  return bar(
    app,
    'Template',
    (state) => state.sheet === 'template',
    h('span.caption', {}, 'Reset copies these cells into Main'),
    needs('edit', button('Reset', reset, { icon: 'start' })),
  );
}

/** @param {App} app */
function followingBar(app) {
  const { store } = app;
  const text = h('span.caption');
  store.watch(['following', 'viewers'], ({ following, viewers }) => {
    setText(text, `Following ${viewers.find(({ id }) => id === following)?.name ?? 'the pattern'}`);
  });
  return bar(
    app,
    'Following',
    (state) => state.following !== null,
    text,
    button('Stop', () => store.set({ following: null })),
  );
}

/** @param {App} app */
function pastBar(app) {
  const { store, commands } = app;
  const text = h('span.caption.warning');
  store.watch(['session'], ({ session }) => {
    setText(
      text,
      `Playing or editing here drops ${counted(session.history.later_edits, 'later edit')}`,
    );
  });
  const inThePast = (/** @type {State} */ state) =>
    state.session.history.later_edits > 0 && canEdit(state);
  return bar(
    app,
    'In the past',
    inThePast,
    text,
    needs(
      'owner',
      button('Fork from here', () => commands.fork(), { icon: 'fork' }),
    ),
  );
}

/** @param {App} app */
export function contextBars(app) {
  const stop = button('Stop and save', () => app.store.set({ recording: false }));
  const recording = bar(
    app,
    'Recording',
    (state) => state.recording,
    h('span.caption.recording', {}, 'Recording'),
    stop,
  );
  return [
    h(
      'div.bars.top',
      {},
      brushBar(app),
      selectionBar(app),
      ghostBar(app),
      neighboursBar(app),
      templateBar(app),
    ),
    h('div.bars.bottom', {}, followingBar(app), recording, pastBar(app)),
  ];
}
