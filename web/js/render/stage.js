// Keeps the stage's canvases in step with the store.

import { lookOf } from '../state/state.js';
import { OverlayPainter } from './overlay.js';
import { Projection } from './projection.js';
import { Surface } from './surface.js';
import { WorldPainter } from './world.js';

/** @import {PageStore, State} from '../state/state.js' */
/** @import {Scene} from './world.js' */

/** @param {Surface} surface @param {State} state */
const projectionOf = (surface, state) =>
  new Projection(state.camera, surface.canvas, surface.ratio);

/**
 * @param {PageStore} store
 * @param {HTMLCanvasElement} canvas
 * @param {(state: State) => Pick<Scene, 'picture' | 'live'>} pick
 */
function worldSurface(store, canvas, pick) {
  const painter = new WorldPainter();
  const paint = (/** @type {Surface} */ surface) => {
    const { state } = store;
    painter.paint(surface.context, projectionOf(surface, state), {
      ...pick(state),
      look: lookOf(state),
      board: state.session.board,
      grid: state.preferences.grid,
      surround: surface.themeColour('--desk'),
    });
  };
  const surface = new Surface(canvas, paint, { opaque: true });
  store.watch(['session', 'camera', 'preferences', 'sheet'], () => surface.repaint());
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => surface.repaint());
  return surface;
}

/**
 * @param {PageStore} store
 * @param {Record<'world' | 'overlay' | 'reaction', HTMLCanvasElement>} canvases
 */
export function renderStage(store, canvases) {
  const world = worldSurface(store, canvases.world, ({ sheet, counts, picture }) =>
    sheet === 'neighbours' && counts ? { picture: counts, live: picture } : { picture },
  );
  store.watch(['picture', 'counts', 'recording'], () => world.repaint());

  const reaction = worldSurface(store, canvases.reaction, (state) => ({ picture: state.reaction }));
  store.watch(['reaction'], () => reaction.repaint());

  const overlay = new Surface(
    canvases.overlay,
    (surface) =>
      new OverlayPainter(surface.context, projectionOf(surface, store.state), store.state).paint(),
    {
      onResize(stage) {
        store.set({ stage });
        world.measure();
      },
    },
  );
  store.watch(
    [
      'session',
      'camera',
      'strokes',
      'selection',
      'lifted',
      'ghost',
      'cursor',
      'cursorByKeys',
      'highlights',
      'viewers',
      'whereabouts',
      'tool',
      'brushSize',
    ],
    () => overlay.repaint(),
  );
  overlay.measure();
}
