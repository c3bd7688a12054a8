// Judging screenshots.

import { PNG } from "pngjs";

/** Of 255, in any one channel. */
const NOTICEABLE_DIFFERENCE = 24;

export class Image {
  /** @param {Uint8Array} png */
  constructor(png) {
    this.pixels = PNG.sync.read(Buffer.from(png)).data;
  }

  colourCount() {
    const colours = new Set();
    for (let offset = 0; offset < this.pixels.length; offset += 4) {
      colours.add(this.pixels.readUInt32LE(offset));
    }
    return colours.size;
  }

  /**
   * The share of pixels that differ, from 0 to 1.
   * @param {Image} other Of the same size.
   */
  differenceFrom(other) {
    let changed = 0;
    for (let offset = 0; offset < this.pixels.length; offset += 4) {
      const differs = (/** @type {number} */ channel) =>
        Math.abs(this.pixels[offset + channel] - other.pixels[offset + channel]) >
        NOTICEABLE_DIFFERENCE;
      if ([0, 1, 2].some(differs)) changed += 1;
    }
    return changed / (this.pixels.length / 4);
  }
}
