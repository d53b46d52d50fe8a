// Finds the stars of the flare in a picture at rest, as `shaders/post/flare_find.wgsl` does in the editor.

import * as THREE from 'three';
import data from './data.js';
import { drawPass, passOf } from './passes.js';

const ROWS = 144;
/** The best cell in a block of this many each way may become a star. */
const BLOCK = 6;
export const MOST_STARS = 32;

/** A cell's first texel has its colour, and its second the middle of its light and its amount. */
const SUM_CELLS = `precision highp float;
uniform highp sampler2D picture;
uniform float threshold;
out vec4 cell;
void main() {
  ivec2 size = textureSize(picture, 0);
  float side = float(size.y) / ${ROWS}.0;
  vec2 at = vec2(floor(gl_FragCoord.x / 2.0), floor(gl_FragCoord.y));
  ivec2 first = min(ivec2(at * side), size - 1);
  ivec2 end = clamp(ivec2((at + 1.0) * side), first + 1, size);
  vec3 color = vec3(0.0);
  vec3 place = vec3(0.0);
  for (int y = first.y; y < end.y; y++) {
    for (int x = first.x; x < end.x; x++) {
      vec4 pixel = texelFetch(picture, ivec2(x, size.y - 1 - y), 0);
      float peak = max(pixel.r, max(pixel.g, pixel.b));
      float excess = max(peak - threshold, 0.0) * step(0.99, pixel.a);
      color += pixel.rgb * excess / max(peak, 1e-9);
      place += excess * vec3((vec2(x, y) + 0.5) / float(size.y), 1.0);
    }
  }
  float total = max(place.z, 1e-20);
  ivec2 count = end - first;
  cell = int(gl_FragCoord.x) % 2 == 0 ? vec4(color / total, 0.0) : vec4(place.xy / total, place.z / float(count.x * count.y), 0.0);
}`;

/**
 * Returns two rows for each star, as the last pass reads them.
 * @param {THREE.WebGLRenderer} renderer
 * @param {THREE.WebGLRenderTarget} picture
 */
export async function findStars(renderer, picture) {
  const columns = Math.min(Math.ceil((ROWS * picture.width) / picture.height), 4 * ROWS);
  const target = new THREE.WebGLRenderTarget(2 * columns, ROWS, { type: THREE.FloatType, depthBuffer: false });
  const pass = passOf(SUM_CELLS, { picture: { value: picture.texture }, threshold: { value: data.editor.flareThreshold } });
  const cells = new Float32Array(8 * columns * ROWS);
  drawPass(renderer, pass, target);
  await renderer.readRenderTargetPixelsAsync(target, 0, 0, target.width, ROWS, cells);
  target.dispose();

  /** @type {Map<number, { x: number, y: number, at: number, amount: number }>} */
  const best = new Map();
  for (let cell = 0; cell < columns * ROWS; cell++) {
    const [x, y] = [Math.floor((cell % columns) / BLOCK), Math.floor(cell / columns / BLOCK)];
    const amount = cells[8 * cell + 6];
    if (amount > (best.get(y * columns + x)?.amount ?? 0)) best.set(y * columns + x, { x, y, at: 8 * cell, amount });
  }
  const peaks = [...best.values()].sort((a, b) => b.amount - a.amount);
  // This leaves one star on a bright facet, and not a cluster.
  const alone = peaks.filter((peak, rank) => !peaks.slice(0, rank).some(({ x, y }) => Math.abs(x - peak.x) <= 1 && Math.abs(y - peak.y) <= 1));
  return alone.slice(0, MOST_STARS).flatMap(({ at }) => [...cells.subarray(at + 4, at + 8), ...cells.subarray(at, at + 4)]);
}
