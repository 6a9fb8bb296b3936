// Facts that the stream does not carry, fetched while something on the page shows them. A failed
// fetch is not reported: the next change tries again, and a lost connection has its own banner.

import { visibleRegion } from '../core/camera.js';
import { explanation } from '../core/explain.js';
import { latest } from '../core/latest.js';
import { pictureOf, sampleAt } from '../core/picture.js';
import { clippedToBoard, grown, isOnBoard } from '../core/region.js';
import { speedRate } from '../core/speed.js';
import { inSaga, timeSpan } from './state.js';

/** @import {Region} from '../core/types.js' */
/** @import {App} from './app.js' */
/** @import {State} from './state.js' */

/** The Neighbours sheet asks for no more cells than this. */
const MOST_COUNTS = 250_000;
/** Above this many generations a second, nobody could read a cell's explanation. */
const READABLE_RATE = 5;
const CHART_POINTS = 300;
/** With fewer samples than this on record, the chart is worth a replay. */
const SPARSE_POINTS = 60;

/** @param {App} app */
export function keepReadingsFresh(app) {
  const { store } = app;
  /** @param {(app: App) => Promise<void>} read @param {number} rest */
  const refresher = (read, rest) =>
    latest(async () => store.state.connection === 'open' && read(app).catch(() => null), rest);
  store.watch(['cursor', 'picture', 'session', 'sheet'], refresher(explainCursor, 120));
  store.watch(
    ['sheet', 'countSelf', 'picture', 'camera', 'stage', 'session'],
    refresher(countNeighbours, 40),
  );
  store.watch(['reaction'], refresher(countSaga, 150));
  store.select(
    ['session', 'moment', 'connection'],
    (state) => [state.connection, state.session.revision, state.session.running, timeSpan(state)],
    refresher(timelineReader(), 500),
  );
}

/** @param {App} app */
async function explainCursor({ store, api, commands }) {
  const { cursor, session, sheet, camera } = store.state;
  if (!cursor || sheet === 'template' || camera.zoom < 1 || !isOnBoard(cursor, session.board)) {
    return store.set({ explanation: '' });
  }
  if (session.running && speedRate(session.speed) > READABLE_RATE) {
    return store.set({ explanation: 'Pause to see what happens to this cell.' });
  }
  const layers = await Promise.all(
    ['live', 'neighbours', 'next'].map((layer) =>
      api.get(commands.path('/cells'), { layer, ...cursor, width: 1, height: 1 }),
    ),
  );
  const { picture, moment, preferences, cursor: now } = store.state;
  // Either change brings another reading.
  if (now !== cursor || layers.some(({ generation }) => generation !== layers[0].generation))
    return;
  const [state, neighbours, next] = layers.map(({ cells }) =>
    cells.length > 0 ? (cells[0][2] ?? 1) : 0,
  );
  const marked = !preferences.plain && moment.generation === layers[0].generation;
  const mark = marked ? sampleAt(picture, cursor) : null;
  store.set({ explanation: explanation({ state, neighbours, next, mark }, session) });
}

/**
 * The cells whose counts show, or null if there are too many.
 * @param {State} state
 * @returns {Region | null}
 */
export function countedRegion({ camera, stage, session }) {
  const around = grown(visibleRegion(camera, stage), 8);
  const region = clippedToBoard(around, session.board) ?? { x: 0, y: 0, width: 1, height: 1 };
  return region.width * region.height <= MOST_COUNTS ? region : null;
}

/** @param {App} app */
async function countNeighbours({ store, api, commands }) {
  const region = store.state.sheet === 'neighbours' && countedRegion(store.state);
  if (!region) return store.set({ counts: null });
  const { cells } = await api.get(commands.path('/cells'), {
    layer: 'neighbours',
    self: store.state.countSelf,
    ...region,
  });
  store.set({ counts: pictureOf(cells, region, 'counts') });
}

/**
 * The Saga's counts change as it plays, when no command announces them.
 * @param {App} app
 */
async function countSaga({ store, api, commands }) {
  if (!inSaga(store.state) || !store.state.session.running) return;
  const { saga, revision } = await api.get(commands.path());
  const { session } = store.state;
  if (session.running && session.revision === revision)
    store.set({ session: { ...session, saga } });
}

function timelineReader() {
  let replayedFor = '';
  /** @param {App} app */
  return async ({ store, api, commands }) => {
    const [{ run, first, last, edits }, recorded] = await Promise.all([
      api.get(commands.path('/history')),
      api.get(commands.path('/population'), { recorded: true, points: CHART_POINTS }),
    ]);
    store.set({ edits });
    const { running, job } = store.state.session;
    const course = JSON.stringify([run, first, last, edits.length, edits.at(-1)?.generation]);
    if (course === replayedFor) return;
    replayedFor = '';
    store.set({ populations: recorded.points });
    if (running || job || recorded.points.length > Math.min(SPARSE_POINTS, last - first)) return;
    replayedFor = course;
    // A replay may be slow, so the next reading does not wait for it.
    api.get(commands.path('/population'), { points: CHART_POINTS }).then(
      ({ points }) => replayedFor === course && store.set({ populations: points }),
      () => null,
    );
  };
}
