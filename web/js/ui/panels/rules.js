// The rule, as a preset, a grid of counts or text; and the board.

import { EDGES, lifeLikeRule, mostNeighbours, RULE_PRESETS } from '../../core/rules.js';
import { button, field, form, numberInput, section, select } from '../controls.js';
import { h, setPressed, setText } from '../dom.js';

/** @import {App} from '../../state/app.js' */

const USUAL_BOARD = { width: 256, height: 160 };

/** @param {App} app @param {string} rule */
const setRule = ({ commands }, rule) => commands.runCropping({ command: 'rule', rule });

/** @param {App} app */
function ruleText(app) {
  const input = h('input.code', {
    type: 'text',
    'aria-label': 'Rule',
    required: true,
    spellcheck: 'false',
    autocapitalize: 'off',
  });
  app.store.select(
    ['session'],
    (state) => state.session.rule,
    (rule) => (input.value = rule),
  );
  return form('form.row', () => setRule(app, input.value.trim()), input, button('Set rule'));
}

/** @param {App} app */
function countEditor(app) {
  const { store } = app;
  /** @param {string} verb */
  const boxes = (verb) =>
    Array.from({ length: 9 }, (_, count) =>
      h('input', { type: 'checkbox', 'aria-label': `${verb} with ${count}` }),
    );
  const [birth, survival] = [boxes('Born'), boxes('Survives')];
  /** @param {string} label @param {HTMLInputElement[]} inputs */
  const row = (label, inputs) =>
    h(
      'div.counts',
      {},
      h('span', {}, label),
      ...inputs.map((input, count) =>
        h('label', {}, input, h('span', { 'aria-hidden': 'true' }, String(count))),
      ),
    );
  const ticked = (/** @type {HTMLInputElement[]} */ inputs) =>
    inputs.flatMap((input, count) => (input.checked ? [count] : []));
  const show = () => {
    const { rule, neighbourhood } = store.state.session;
    const [, born = '', survives = ''] = /^B(\d*)\/S(\d*)[HV]?$/.exec(rule) ?? [];
    for (const [inputs, digits] of /** @type {const} */ ([
      [birth, born],
      [survival, survives],
    ])) {
      inputs.forEach((input, count) => {
        input.checked = digits.includes(String(count));
        input.disabled = count > mostNeighbours(neighbourhood);
      });
    }
    element.hidden = !/^B\d*\/S\d*[HV]?$/.test(rule);
  };
  const onchange = async () => {
    const rule = lifeLikeRule(
      { birth: ticked(birth), survival: ticked(survival) },
      store.state.session.neighbourhood,
    );
    if (!(await setRule(app, rule))) show();
  };
  const element = h(
    'div.stack.tight',
    { role: 'group', 'aria-label': 'Neighbour counts', onchange },
    row('Born', birth),
    row('Survives', survival),
  );
  store.select(['session'], (state) => state.session.rule, show);
  return element;
}

/** @param {App} app */
function presets(app) {
  return RULE_PRESETS.map(({ name, rule, sentence }) => {
    const heading = h('span.spread', {}, h('strong', {}, name), h('code', {}, rule));
    const element = h(
      'button.preset',
      { type: 'button', onclick: () => setRule(app, rule) },
      heading,
      h('small', {}, sentence),
    );
    app.store.watch(['session'], ({ session }) => setPressed(element, session.rule === rule));
    return element;
  });
}

/** @param {App} app */
function boardEditor({ store, commands }) {
  const edges = select('Edges', [
    ['', 'None: the unbounded plane'],
    ...EDGES.map((each) => /** @type {[string, string]} */ ([each.edges, each.name])),
  ]);
  const width = numberInput('Width', { min: 0 });
  const height = numberInput('Height', { min: 0 });
  const size = h('div.halves', {}, field('Width', width), field('Height', height));
  const sentence = h('p.quiet.grow');
  const describe = () => {
    size.hidden = width.disabled = height.disabled = edges.value === '';
    setText(
      sentence,
      EDGES.find((each) => each.edges === edges.value)?.sentence ?? 'Patterns can travel for ever.',
    );
  };
  edges.addEventListener('change', describe);
  store.select(
    ['session'],
    (state) => state.session.board,
    (board) => {
      edges.value = board?.edges ?? '';
      width.valueAsNumber = (board ?? USUAL_BOARD).width;
      height.valueAsNumber = (board ?? USUAL_BOARD).height;
      describe();
    },
  );
  const submit = () => {
    const board = edges.value
      ? { width: width.valueAsNumber, height: height.valueAsNumber, edges: edges.value }
      : null;
    commands.runCropping({ command: 'board', board });
  };
  return form(
    'form.stack',
    submit,
    field('Edges', edges),
    size,
    h('div.spread', {}, sentence, button('Set board')),
  );
}

/** @param {App} app */
export function rulesPanel(app) {
  return h(
    'div.stack.roomy',
    {},
    section('Rule', ruleText(app), countEditor(app)),
    section('Board', boardEditor(app)),
    section('Well-known rules', h('div.presets', {}, ...presets(app))),
  );
}
