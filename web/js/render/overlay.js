// Paints what floats above the cells: strokes on their way, the ghost, the selection and cursors.

import { inkOn, sampleColour } from '../core/palette.js';
import { grown, holds, isOnBoard, spanning } from '../core/region.js';
import { placedAt } from '../core/shape.js';
import { activeTool, lookOf } from '../state/state.js';

/** @import {Cell, Point, Region} from '../core/types.js' */
/** @import {State} from '../state/state.js' */
/** @import {Projection} from './projection.js' */

/** Dark enough for white text. */
const VIEWER_COLOURS = ['#b3471d', '#1f7a5a', '#8a4bc9', '#b0316e', '#1c6fae', '#80650a'];

/** @param {number} id */
export const viewerColour = (id) => VIEWER_COLOURS[id % VIEWER_COLOURS.length];

export class OverlayPainter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Projection} projection
   * @param {State} state
   */
  constructor(context, projection, state) {
    this.context = context;
    this.projection = projection;
    this.state = state;
    this.look = lookOf(state);
    this.ink = inkOn(this.look.colours.background);
  }

  paint() {
    const { strokes, highlights, selection, lifted, ghost, cursor } = this.state;
    const origin = { x: 0, y: 0 };
    this.context.clearRect(0, 0, this.projection.size.width, this.projection.size.height);
    for (const stroke of strokes) this.#cells(stroke.cells, origin, stroke.state, 1);
    for (const place of highlights) this.#ring(place);
    if (selection) this.#frame(selection, `${this.ink}14`);
    if (selection && lifted) this.#cells(lifted.cells, selection, 1, 0.85);
    if (ghost && cursor) {
      const place = placedAt(ghost.shape, cursor);
      // A veil with a margin sets the ghost apart from a busy board.
      this.#frame(grown(place, 2), `${this.look.colours.background}c0`);
      this.#cells(ghost.shape.cells, place, 1, 1);
    } else if (cursor) this.#cursor(cursor);
    this.#viewers();
  }

  /**
   * @param {Cell[]} cells
   * @param {Point} offset
   * @param {number} usual The state of cells that name none.
   * @param {number} opacity
   */
  #cells(cells, offset, usual, opacity) {
    const { context, projection, look } = this;
    const visible = projection.visible();
    let painting = -1;
    context.globalAlpha = opacity;
    for (const [x, y, state = usual] of cells) {
      const cell = { x: x + offset.x, y: y + offset.y, width: 1, height: 1 };
      if (!holds(visible, cell)) continue;
      if (state !== painting)
        context.fillStyle = sampleColour(look, look.states > 2 ? 'states' : 'marks', state);
      painting = state;
      context.fillRect(...projection.box(cell));
    }
    context.globalAlpha = 1;
  }

  /**
   * Dashes over a solid line, so that it shows on any colours.
   * @param {Region} region
   * @param {string} wash
   */
  #frame(region, wash) {
    const { context, projection } = this;
    const box = projection.box(region);
    context.fillStyle = wash;
    context.fillRect(...box);
    context.lineWidth = 1.5 * projection.ratio;
    context.strokeStyle = this.look.colours.background;
    context.strokeRect(...box);
    context.strokeStyle = this.ink;
    context.setLineDash([5 * projection.ratio, 4 * projection.ratio]);
    context.strokeRect(...box);
    context.setLineDash([]);
  }

  /** @param {Region} region */
  #ring(region) {
    const { context, projection } = this;
    const [left, top, width, height] = projection.box(region);
    const gap = 5 * projection.ratio;
    context.strokeStyle = this.ink;
    context.lineWidth = 2 * projection.ratio;
    context.beginPath();
    context.roundRect(left - gap, top - gap, width + 2 * gap, height + 2 * gap, gap);
    context.stroke();
  }

  /** @param {Point} cell */
  #cursor(cell) {
    const { context, projection, state } = this;
    if (!state.cursorByKeys && (state.camera.zoom < 3 || !isOnBoard(cell, state.session.board)))
      return;
    const reach = ['draw', 'erase'].includes(activeTool(state)) ? (state.brushSize - 1) / 2 : 0;
    const box = projection.box(grown(spanning(cell, cell), reach));
    context.strokeStyle = state.cursorByKeys ? this.ink : `${this.ink}aa`;
    context.lineWidth = (state.cursorByKeys ? 3 : 1) * projection.ratio;
    context.beginPath();
    context.roundRect(...box, reach * projection.cell);
    context.stroke();
  }

  #viewers() {
    const { viewers, viewerId, whereabouts } = this.state;
    for (const { id, name } of viewers) {
      const cursor = whereabouts.get(id)?.cursor;
      if (id !== viewerId && cursor)
        this.#pointer({ x: cursor[0], y: cursor[1] }, name, viewerColour(id));
    }
  }

  /** @param {Point} cell @param {string} name @param {string} colour */
  #pointer(cell, name, colour) {
    const { context, projection } = this;
    if (!holds(projection.visible(), cell)) return;
    context.save();
    context.translate(projection.x(cell.x + 0.5), projection.y(cell.y + 0.5));
    context.scale(projection.ratio, projection.ratio);
    context.font = '500 12px system-ui, sans-serif';
    context.textBaseline = 'middle';
    const outline = new Path2D('M0 0L13 5L7.5 7.5L5 13Z');
    outline.roundRect(11, 12, context.measureText(name).width + 14, 20, 10);
    context.strokeStyle = '#ffffff';
    context.lineWidth = 2;
    context.stroke(outline);
    context.fillStyle = colour;
    context.fill(outline);
    context.fillStyle = '#ffffff';
    context.fillText(name, 18, 22.5);
    context.restore();
  }
}
