// Loads the textures that data.js lists.

import * as THREE from 'three';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import data from './data.js';

/** @param {string} file */
export const address = (file) => new URL(file, import.meta.url).href;

/**
 * A column of six faces. Its half floats are rounded already, so R11G11B10 holds them exactly, in half the memory.
 * @param {string} file
 */
async function loadHdrCube(file) {
  const { image } = await new EXRLoader().loadAsync(address(file));
  const halves = /** @type {Uint16Array} */ (image.data);
  const side = image.width;
  const faces = [0, 1, 2, 3, 4, 5].map((face) => {
    const packed = new Uint32Array(side * side).map((_, index) => {
      // The loader puts the bottom row first.
      const row = 6 * side - 1 - (face * side + Math.floor(index / side));
      const at = 4 * (row * side + (index % side));
      return (halves[at] >> 4) | ((halves[at + 1] >> 4) << 11) | ((halves[at + 2] >> 5) << 22);
    });
    return new THREE.DataTexture(packed, side, side);
  });
  const format = { format: THREE.RGBFormat, type: THREE.UnsignedInt101111Type, colorSpace: THREE.LinearSRGBColorSpace };
  return Object.assign(new THREE.CubeTexture(faces), format, { needsUpdate: true });
}

/** @param {(typeof data.maps)[number]} map */
async function loadMap({ files, is_8bit, has_mips }) {
  const cube = await (is_8bit ? new THREE.CubeTextureLoader().loadAsync(files.map(address)) : loadHdrCube(files[0]));
  cube.generateMipmaps = has_mips;
  cube.minFilter = has_mips ? THREE.LinearMipmapLinearFilter : THREE.LinearFilter;
  return cube;
}

/** @param {(typeof data.images)[number]} image */
async function loadImage({ files, is_srgb, repeats }) {
  const texture = await new THREE.TextureLoader().loadAsync(address(files[0]));
  texture.colorSpace = is_srgb ? THREE.SRGBColorSpace : THREE.NoColorSpace;
  texture.wrapS = texture.wrapT = repeats ? THREE.RepeatWrapping : THREE.ClampToEdgeWrapping;
  return Object.assign(texture, { generateMipmaps: false, minFilter: THREE.LinearFilter });
}

/**
 * Exact numbers, which are never filtered.
 * @param {(typeof data.grids)[number]} grid
 */
async function loadGrid({ files }) {
  const texture = await new EXRLoader().setDataType(THREE.FloatType).loadAsync(address(files[0]));
  return Object.assign(texture, { minFilter: THREE.NearestFilter, magFilter: THREE.NearestFilter });
}

/** @type {Promise<Record<string, THREE.Texture>> | undefined} */
let loading;

/** The textures by name. Every material shares them. */
export function loadTextures() {
  loading ??= Promise.all([
    ...data.maps.map(async (map) => [map.name, await loadMap(map)]),
    ...data.images.map(async (image) => [image.name, await loadImage(image)]),
    ...data.grids.map(async (grid) => [grid.name, await loadGrid(grid)]),
  ]).then(Object.fromEntries);
  return loading;
}
