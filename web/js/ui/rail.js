// The tools on the left, and the menu of commands that act on the whole board.

import { boardRegion, visibleRegion } from '../core/camera.js';
import { clippedToBoard } from '../core/region.js';
import { activeTool, inSaga, layerField } from '../state/state.js';
import { useTool } from '../tools/keyboard.js';
import { iconButton, menuForm, menuItem, numberInput } from './controls.js';
import { h, needs, setPressed } from './dom.js';
import { withMenu } from './popover.js';

/** @import {Command, Region} from '../core/types.js' */
/** @import {App} from '../state/app.js' */
/** @import {State, Tool} from '../state/state.js' */

/** @type {[Tool, string][]} */
const TOOLS = [
  ['draw', 'Draw'],
  ['erase', 'Erase'],
  ['fill', 'Fill'],
  ['select', 'Select'],
  ['pan', 'Pan'],
];
/** Random cells on an unbounded board reach no further than this each way. */
const WIDEST_SOUP = 2048;

/**
 * Where random cells go: on the whole board, or else in the part that is in sight.
 * @param {State} state
 * @returns {{region?: Region}}
 */
function soupField({ session, camera, stage }) {
  if (boardRegion(session.board)) return {};
  const most = WIDEST_SOUP * camera.zoom;
  const size = {
    width: Math.min(stage.width * 0.7, most),
    height: Math.min(stage.height * 0.7, most),
  };
  return { region: clippedToBoard(visibleRegion(camera, size), session.board) ?? undefined };
}

/** @param {App} app */
function actionsMenu({ store, commands }) {
  const run = (/** @type {Command} */ command) => commands.run(command);
  const percent = (/** @type {string} */ label, /** @type {number} */ value) =>
    numberInput(label, { value, min: 0, max: 100, step: 'any' });
  const twoStates = h(
    'div',
    {},
    menuItem('swap', 'Swap alive and dead', () => run({ command: 'swap' })),
    menuItem('exchange', 'Swap New and Dead', () => run({ command: 'swap', only: 'changed' })),
  );
  const random = menuForm(
    'dice',
    'Random layout',
    percent('Density of the layout, in percent', 30),
    '%',
    (value) => run({ command: 'random', density: value / 100, ...soupField(store.state) }),
  );
  const liveOnly = h(
    'div',
    {},
    twoStates,
    menuItem('erase', 'Remove survivors', () => run({ command: 'remove_survivors' })),
    menuForm(
      'hourglass',
      'Remove those older than',
      numberInput('Age in generations', { value: 10, min: 0 }),
      'gen',
      (age) => run({ command: 'remove_survivors', min_age: age + 1 }),
    ),
    h('hr'),
    menuItem('trash', 'Clear', () => run({ command: 'clear' })),
  );
  const clearTemplate = menuItem('trash', 'Clear the template', () => {
    const region = store.state.moment.bounds;
    if (region) run({ command: 'erase', region, layer: 'template' });
  });
  store.watch(['session', 'sheet'], ({ session, sheet }) => {
    twoStates.hidden = session.states > 2;
    random.hidden = liveOnly.hidden = sheet === 'template';
    clearTemplate.hidden = sheet !== 'template';
  });
  return withMenu(
    iconButton('actions', 'Board actions'),
    'Board actions',
    random,
    menuForm(
      'sprinkle',
      'Inject random cells',
      percent('Density of the injection, in percent', 3),
      '%',
      (value) =>
        run({
          command: 'inject',
          density: value / 100,
          ...soupField(store.state),
          ...layerField(store.state),
        }),
    ),
    h('hr'),
    liveOnly,
    clearTemplate,
    menuItem('start', 'Reset to the template', () => commands.runCropping({ command: 'reset' })),
    menuItem('template', 'Save as the template', () => run({ command: 'save_template' })),
  );
}

/** @param {App} app */
export function rail(app) {
  const { store, commands } = app;
  const tools = TOOLS.map(([tool, label]) => {
    const element = iconButton(tool, label, () => useTool(app, tool));
    store.watch(['tool', 'session', 'role', 'ghost'], (state) => {
      setPressed(element, !state.ghost && activeTool(state) === tool);
      element.hidden = tool === 'fill' && !inSaga(state);
    });
    return tool === 'select' || tool === 'pan' ? element : needs('edit', element);
  });
  const undo = iconButton('undo', 'Undo', () => commands.run({ command: 'undo' }));
  const redo = iconButton('redo', 'Redo', () => commands.run({ command: 'redo' }));
  store.watch(['session'], ({ session }) => {
    undo.disabled = !session.history.can_undo;
    redo.disabled = !session.history.can_redo;
  });
  return h(
    'div.rail.float',
    { role: 'group', 'aria-label': 'Tools' },
    ...tools,
    ...[h('hr'), actionsMenu(app), h('hr'), undo, redo].map((element) => needs('edit', element)),
  );
}
