// The picture at rest: the mean of many samples, gathered in slices that never hold the GPU for long.

import * as THREE from 'three';
import { drawPass } from './passes.js';

/** A slice aims at this many milliseconds. */
const SLICE = 30;
const FIRST_SLICE_PIXELS = 4096;
/** A device that needs longer than this for one sample stays with the moving picture. */
const SLOWEST_SAMPLE = 4000;
/** After this long, what has been gathered will do. */
const PATIENCE = 45000;

export class Settling {
  /** The samples that every pixel has. */
  samples = 0;
  #row = 0;
  #spent = 0;
  #pixelsInSlice = FIRST_SLICE_PIXELS;
  #slices = 0;
  #isTooSlow = false;
  /** @type {{ fence: WebGLSync | null, start: number, pixels: number } | undefined} */
  #slice;

  /** @param {THREE.WebGLRenderer} renderer */
  constructor(renderer) {
    this.renderer = renderer;
    this.gl = /** @type {WebGL2RenderingContext} */ (renderer.getContext());
    // Half floats round a long mean a little, but every device can blend them.
    const blendsFloats = renderer.extensions.has('EXT_color_buffer_float') && renderer.extensions.has('EXT_float_blend');
    const nearest = { minFilter: THREE.NearestFilter, magFilter: THREE.NearestFilter };
    this.target = new THREE.WebGLRenderTarget(1, 1, { type: blendsFloats ? THREE.FloatType : THREE.HalfFloatType, depthBuffer: false, ...nearest });
  }

  restart() {
    this.samples = this.#row = this.#spent = 0;
    // The time of a slice that shared the GPU with a moving picture says nothing.
    if (this.#slice) this.gl.deleteSync(this.#slice.fence);
    this.#slice = undefined;
  }

  /** @param {number} most */
  isDone(most) {
    return this.#row === 0 ? this.samples >= most || this.#spent > PATIENCE || this.#isTooSlow : this.#isTooSlow;
  }

  /** Whether the last slice is done. Its time sizes the next. */
  isFree() {
    if (!this.#slice) return true;
    const { fence, start, pixels } = this.#slice;
    if (fence && this.gl.clientWaitSync(fence, 0, 0) === this.gl.TIMEOUT_EXPIRED) return false;
    this.gl.deleteSync(fence);
    this.#slice = undefined;
    const took = performance.now() - start;
    // The first slices may include the driver's own compiling, and a hidden tab gets no frames to measure by.
    if (++this.#slices <= 2 || took > SLOWEST_SAMPLE) return true;
    this.#spent += took;
    this.#pixelsInSlice = Math.max(pixels * Math.min(Math.max(SLICE, took / 2) / took, 2), FIRST_SLICE_PIXELS / 4);
    if (took < 1.5 * SLICE) this.#pixelsInSlice = Math.max(this.#pixelsInSlice, 1.2 * pixels);
    this.#isTooSlow = this.samples === 0 && this.#spent > 2 * SLOWEST_SAMPLE;
    return true;
  }

  /**
   * Blends a pass into the mean, as the next sample of some rows.
   * @param {import('./passes.js').Pass} pass
   * @param {number} rows
   */
  add(pass, rows) {
    const { target } = this;
    const count = Math.min(rows, target.height - this.#row);
    const blending = { blending: THREE.CustomBlending, blendSrc: THREE.ConstantAlphaFactor, blendDst: THREE.OneMinusConstantAlphaFactor };
    Object.assign(pass.material, this.samples === 0 ? { blending: THREE.NoBlending } : { ...blending, blendAlpha: 1 / (this.samples + 1) });
    target.scissorTest = true;
    target.scissor.set(0, this.#row, target.width, count);
    drawPass(this.renderer, pass, target);
    this.#row = (this.#row + count) % target.height;
    this.samples += Number(this.#row === 0);
    return count * target.width;
  }

  /**
   * Submits one slice, and returns at once.
   * @param {(index: number) => import('./passes.js').Pass} passFor Readies the pass of a sample.
   * @param {number} most
   * @param {boolean} isDivisible Whether a sample costs by the row.
   */
  advance(passFor, most, isDivisible) {
    let pixels = 0;
    do {
      const rows = isDivisible ? Math.ceil((this.#pixelsInSlice - pixels) / this.target.width) : Infinity;
      pixels += this.add(passFor(this.samples), rows);
    } while (pixels < this.#pixelsInSlice && !this.isDone(most));
    this.#slice = { fence: this.gl.fenceSync(this.gl.SYNC_GPU_COMMANDS_COMPLETE, 0), start: performance.now(), pixels };
    this.gl.flush();
  }
}

/**
 * Where in its pixel a sample lies. The steps are those of the plastic number, which spread evenly however many are taken.
 * @param {number} index
 */
export const jitterOf = (index) => [(0.5 + index * 0.7548776662) % 1, (0.5 + index * 0.569840291) % 1];
