// The timeline: a slider over the population's chart, or a long step's progress in its place.

import { clamp } from '../core/camera.js';
import { compact, whole } from '../core/words.js';
import { INSET, paintTimeline } from '../render/chart.js';
import { Surface } from '../render/surface.js';
import { timeSpan } from '../state/state.js';
import { button } from './controls.js';
import { h, needs, setText } from './dom.js';

/** @import {App} from '../state/app.js' */

/** @param {App} app */
function scrubber({ store, commands }) {
  const slider = h('input', { type: 'range', 'aria-label': 'Timeline', step: 1 });
  // While the thumb is held, or its seek is on the way, frames must not pull it back.
  let held = false;
  let movedAt = -Infinity;
  const follow = () => {
    if (held || performance.now() - movedAt < 300) return;
    const { first, last } = timeSpan(store.state);
    const { generation } = store.state.moment;
    Object.assign(slider, { min: first, max: last, value: generation });
    slider.setAttribute('aria-valuetext', `Generation ${whole(generation)} of ${whole(last)}`);
  };
  slider.addEventListener('pointerdown', () => (held = true));
  for (const type of ['pointerup', 'pointercancel']) addEventListener(type, () => (held = false));
  slider.addEventListener('input', () => {
    movedAt = performance.now();
    commands.scrub(slider.valueAsNumber);
    setTimeout(follow, 320);
  });
  store.watch(['moment', 'session'], follow);
  return needs('edit', slider);
}

/** @param {App} app */
function jobProgress({ store, commands }) {
  const bar = h('progress', { 'aria-label': 'Progress of the step' });
  const text = h('span');
  const element = h(
    'div.job',
    {},
    text,
    bar,
    needs(
      'edit',
      button('Cancel', () => commands.run({ command: 'pause' })),
    ),
  );
  store.watch(['session'], ({ session: { job } }) => {
    element.hidden = !job;
    if (!job) return;
    bar.value = (job.at - job.from) / (job.to - job.from || 1);
    setText(text, `${compact(job.at)} of ${compact(job.to)}`);
  });
  return element;
}

/** @param {App} app */
export function timeline(app) {
  const { store } = app;
  const canvas = h('canvas', {
    role: 'img',
    'aria-label': 'Population over the generations, with a mark at each edit',
  });
  const surface = new Surface(canvas, (target) => paintTimeline(target, store.state));
  store.watch(['moment', 'session', 'edits', 'populations', 'preferences'], () =>
    surface.repaint(),
  );
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => surface.repaint());
  const label = h('span.pointed', { 'aria-hidden': 'true' });
  const onpointermove = (/** @type {PointerEvent} */ { clientX }) => {
    const { first, last } = timeSpan(store.state);
    const { left, width } = canvas.getBoundingClientRect();
    const part = clamp((clientX - left - INSET) / (width - 2 * INSET), 0, 1);
    setText(label, `Generation ${whole(first + Math.round(part * (last - first)))}`);
    label.style.left = `${INSET + part * (width - 2 * INSET)}px`;
  };
  return h('div.timeline', { onpointermove }, canvas, scrubber(app), jobProgress(app), label);
}
