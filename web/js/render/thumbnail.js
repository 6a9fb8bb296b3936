// Small pictures: of a pattern, and of a live session.

import { boardRegion, fitted } from '../core/camera.js';
import { SAGA_COLOURS } from '../core/palette.js';
import { scaleFor } from '../core/picture.js';
import { isSaga } from '../core/rules.js';
import { Projection } from './projection.js';
import { contextOf } from './surface.js';
import { WorldPainter } from './world.js';

/** @import {Shape} from '../core/shape.js' */
/** @import {Picture, Region, Session} from '../core/types.js' */

/** @param {HTMLCanvasElement} canvas */
function sharpened(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio) || 1;
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio) || 1;
  return contextOf(canvas);
}

/**
 * Paints a shape's silhouette, which the style sheet tints to suit the theme.
 * @param {HTMLCanvasElement} canvas
 * @param {Shape} shape
 */
export function paintShape(canvas, { cells, width, height }) {
  const context = sharpened(canvas);
  const room = Math.min(canvas.width / width, canvas.height / height, 9 * devicePixelRatio);
  const cell = room >= 2 ? Math.floor(room) : room;
  const side = cell >= 4 ? cell - 1 : Math.max(cell, 1.2);
  const left = Math.round((canvas.width - width * cell) / 2);
  const top = Math.round((canvas.height - height * cell) / 2);
  for (const [x, y, state = 1] of cells) {
    context.globalAlpha = state === 1 ? 1 : 0.5;
    context.fillRect(left + x * cell, top + y * cell, side, side);
  }
}

export class SessionThumbnail {
  #painter = new WorldPainter();

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.context = sharpened(canvas);
    this.camera = { x: 0, y: 0, zoom: 1 };
  }

  /**
   * Points the camera at a session's board or cells, and gives the view to stream.
   * @param {Session} session
   */
  aim({ board, bounds }) {
    /** @type {Region} */
    const subject = boardRegion(board) ?? bounds ?? { x: 0, y: 0, width: 1, height: 1 };
    const fill = boardRegion(board) ? 1 : 0.8;
    const room = { width: this.canvas.width * fill, height: this.canvas.height * fill };
    this.camera = fitted(subject, room, 6 * devicePixelRatio);
    return {
      ...new Projection(this.camera, this.canvas, 1).visible(),
      scale: scaleFor(this.camera.zoom),
    };
  }

  /** @param {Picture | null} picture @param {Session} session */
  paint(picture, { colours, states, rule }) {
    const saga = isSaga(rule);
    const background = saga ? SAGA_COLOURS.white : colours.background;
    this.#painter.paint(this.context, new Projection(this.camera, this.canvas, 1), {
      picture,
      look: { colours: { ...colours, background }, states, saga, plain: false },
      board: null,
      grid: false,
      surround: background,
    });
  }
}
