// Everything that the page knows, and the facts that follow from it.

import { SAGA_COLOURS } from '../core/palette.js';
import { isSaga } from '../core/rules.js';

/** @import {Call} from '../core/curl.js' */
/** @import {Look} from '../core/palette.js' */
/** @import {Pose, Shape} from '../core/shape.js' */
/** @import {Camera, Cell, Moment, Picture, Point, Region, Role, Session, Size} from '../core/types.js' */
/** @import {Preferences} from './preferences.js' */
/** @import {Store} from './store.js' */

/** @typedef {'draw' | 'erase' | 'fill' | 'select' | 'pan'} Tool */
/** @typedef {'main' | 'neighbours' | 'template'} Sheet */
/** @typedef {{id: number, name: string, role: Role}} Viewer */
/** @typedef {{id: number, cursor: [number, number] | null, camera: Camera | null}} Whereabouts */
/** @typedef {{cells: Cell[], state: number}} Stroke */
/** @typedef {{generation: number, command: string, applied: boolean}} RecordedEdit */

/**
 * @typedef {object} Ghost A shape that follows the pointer until it is placed.
 * @property {string} title
 * @property {Shape} shape As it is now turned.
 * @property {Pose} pose
 * @property {string | null} library Its name there, if it has one.
 * @property {string | null} rule The rule to switch to as it lands.
 * @property {Blob | string} source The file that it was read from.
 */

/**
 * @typedef {object} Notice
 * @property {string} text
 * @property {boolean} [error]
 * @property {{label: string, run: () => void}} [action]
 */

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string} text
 * @property {string[]} choices The last is the main one.
 * @property {(choice: string | null) => void} answer
 */

/**
 * @typedef {object} State
 * @property {Session} session
 * @property {Role} role
 * @property {boolean} tokenRequired
 * @property {'connecting' | 'open' | 'lost' | 'gone' | 'denied'} connection
 * @property {Moment} moment The newest frame's figures, which are those of the sheet on show.
 * @property {number} frameRate
 * @property {Picture | null} picture
 * @property {Picture | null} counts The Neighbours sheet.
 * @property {Picture | null} reaction The Saga's second board.
 * @property {RecordedEdit[]} edits
 * @property {[number, number][]} populations
 * @property {number | null} viewerId
 * @property {Viewer[]} viewers
 * @property {Map<number, Whereabouts>} whereabouts
 * @property {Camera} camera
 * @property {Size} stage
 * @property {'pattern' | number | null} following A number is a viewer's id.
 * @property {Sheet} sheet
 * @property {boolean} countSelf
 * @property {Tool} tool
 * @property {number} brushState
 * @property {number} brushSize
 * @property {Point | null} cursor The cell under the pointer, or the keyboard's.
 * @property {boolean} cursorByKeys
 * @property {string} explanation
 * @property {Stroke[]} strokes Drawn, but not yet in a frame.
 * @property {Region | null} selection
 * @property {Shape | null} lifted The selection's cells while they are dragged.
 * @property {Ghost | null} ghost
 * @property {Region[]} highlights
 * @property {Preferences} preferences
 * @property {string | null} panel
 * @property {string | null} dialog
 * @property {boolean} recording
 * @property {Notice | null} notice
 * @property {Question | null} question
 * @property {{text: string} | null} activity
 * @property {Call | null} lastCall
 */

/** @typedef {Store<State>} PageStore */

/**
 * @param {Pick<State, 'session' | 'role' | 'tokenRequired' | 'preferences'>} known
 * @returns {State}
 */
export function initialState(known) {
  return {
    ...known,
    connection: 'connecting',
    moment: momentOf(known.session),
    frameRate: 0,
    picture: null,
    counts: null,
    reaction: null,
    edits: [],
    populations: [],
    viewerId: null,
    viewers: [],
    whereabouts: new Map(),
    camera: { x: 0, y: 0, zoom: 10 },
    stage: { width: 1, height: 1 },
    following: null,
    sheet: 'main',
    countSelf: false,
    tool: 'draw',
    brushState: 1,
    brushSize: 1,
    cursor: null,
    cursorByKeys: false,
    explanation: '',
    strokes: [],
    selection: null,
    lifted: null,
    ghost: null,
    highlights: [],
    panel: null,
    dialog: null,
    recording: false,
    notice: null,
    question: null,
    activity: null,
    lastCall: null,
  };
}

/** @param {Moment} source @returns {Moment} */
export const momentOf = ({ generation, population, bounds }) => ({
  generation,
  population,
  bounds,
});

/** @param {State} state */
export const canEdit = ({ role, session }) =>
  role === 'owner' || (role === 'editor' && !session.locked);

/** @param {State} state */
export const inSaga = (state) => isSaga(state.session.rule);

/**
 * The tool in effect, which the role or the rule may override.
 * @param {State} state
 * @returns {Tool}
 */
export function activeTool(state) {
  if (state.tool === 'select') return 'select';
  if (!canEdit(state)) return 'pan';
  return state.tool === 'fill' && !inSaga(state) ? 'draw' : state.tool;
}

/** @param {State} state */
export const activeBrushState = (state) =>
  state.brushState < state.session.states ? state.brushState : 1;

/**
 * The field that sends a read or an edit to the sheet on show.
 * @param {State} state
 * @returns {{layer?: string}}
 */
export const layerField = (state) => (state.sheet === 'template' ? { layer: 'template' } : {});

/**
 * The generations that the timeline spans.
 * @param {State} state
 */
export function timeSpan({ session, moment }) {
  return { first: session.history.first, last: Math.max(session.history.last, moment.generation) };
}

/** @param {State} state @returns {Look} */
export function lookOf(state) {
  const { colours, states } = state.session;
  const saga = inSaga(state);
  const { white, blue, pink } = SAGA_COLOURS;
  return {
    colours: saga
      ? { ...colours, new: blue, survivor: blue, dead: pink, background: white }
      : colours,
    states,
    saga,
    plain: state.preferences.plain || state.sheet === 'template',
  };
}
