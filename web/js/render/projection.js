// Puts the edges of cells on whole device pixels, the same way for every layer.

import { clamp } from '../core/camera.js';

/** @import {Camera, Region, Size} from '../core/types.js' */

/** Canvases mishandle huge coordinates, so boxes are cut off this far outside. */
const OVERHANG = 64;

export class Projection {
  /** @param {Camera} camera @param {Size} size In device pixels. @param {number} ratio */
  constructor(camera, size, ratio) {
    this.size = size;
    this.ratio = ratio;
    /** Device pixels a cell. */
    this.cell = camera.zoom * ratio;
    // Measuring from a nearby cell keeps precision far from the origin.
    this.anchor = { x: Math.floor(camera.x), y: Math.floor(camera.y) };
    this.left = Math.round(size.width / 2 - (camera.x - this.anchor.x) * this.cell);
    this.top = Math.round(size.height / 2 - (camera.y - this.anchor.y) * this.cell);
  }

  /** @param {number} x */
  x(x) {
    return this.left + (x - this.anchor.x) * this.cell;
  }

  /** @param {number} y */
  y(y) {
    return this.top + (y - this.anchor.y) * this.cell;
  }

  /**
   * The cells on the canvas.
   * @returns {Region}
   */
  visible() {
    const x = Math.floor(-this.left / this.cell);
    const y = Math.floor(-this.top / this.cell);
    return {
      x: this.anchor.x + x,
      y: this.anchor.y + y,
      width: Math.ceil((this.size.width - this.left) / this.cell) - x,
      height: Math.ceil((this.size.height - this.top) / this.cell) - y,
    };
  }

  /**
   * A region's pixels, at least one each way.
   * @param {Region} region
   * @returns {[number, number, number, number]}
   */
  box({ x, y, width, height }) {
    const across = (/** @type {number} */ at) =>
      Math.round(clamp(this.x(at), -OVERHANG, this.size.width + OVERHANG));
    const down = (/** @type {number} */ at) =>
      Math.round(clamp(this.y(at), -OVERHANG, this.size.height + OVERHANG));
    const [left, top] = [across(x), down(y)];
    return [left, top, Math.max(1, across(x + width) - left), Math.max(1, down(y + height) - top)];
  }
}
