// Loads the textures that data.js lists.

import * as THREE from 'three';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import data, { addresses } from './data.js';

/** @param {string} file */
export const address = (file) => addresses[file];

/**
 * The mean of each two by two texels of a square, or of all three by three that come before the last mip.
 * @param {Uint16Array} halves
 */
function halved(halves) {
  const side = Math.sqrt(halves.length / 4);
  const half = side >> 1;
  const span = Math.ceil(side / half);
  return new Uint16Array(4 * half * half).map((_, index) => {
    const corner = 2 * (Math.floor(index / 4 / half) * side + ((index >> 2) % half));
    let sum = 0;
    for (let step = 0; step < span * span; step++) {
      sum += THREE.DataUtils.fromHalfFloat(halves[4 * (corner + Math.floor(step / span) * side + (step % span)) + (index % 4)]);
    }
    return THREE.DataUtils.toHalfFloat(sum / (span * span));
  });
}

/**
 * R11G11B10 takes half the memory, and is as fine as the files are.
 * @param {Uint16Array} halves
 */
function packedFace(halves) {
  const side = Math.sqrt(halves.length / 4);
  const packed = new Uint32Array(side * side).map((_, index) => {
    // The loader puts the bottom row first.
    const at = 4 * ((side - 1 - Math.floor(index / side)) * side + (index % side));
    return ((halves[at] + 8) >> 4) | (((halves[at + 1] + 8) >> 4) << 11) | (((halves[at + 2] + 16) >> 5) << 22);
  });
  // WebGPURenderer's WebGL fallback reads a mip's size from its numbers, and not from its texture.
  return new THREE.DataTexture(Object.assign(packed, { width: side, height: side }), side, side);
}

/**
 * Reads a picture of logarithms as EXRLoader would read an EXR: as half floats, with the bottom row first.
 * @param {string} file
 * @param {{ knee: number, step: number }} code
 */
async function loadLogarithms(file, { knee, step }) {
  const picture = await new THREE.ImageLoader().loadAsync(address(file));
  const { width, height } = picture;
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', { willReadFrequently: true }));
  context.scale(1, -1);
  context.drawImage(picture, 0, -height);
  const halves = Array.from({ length: 256 }, (_, byte) => THREE.DataUtils.toHalfFloat(Math.min(knee * Math.expm1(byte * step), 64512)));
  return { image: { width, data: Uint16Array.from(context.getImageData(0, 0, width, height).data, (byte) => halves[byte]) } };
}

/**
 * A column of six faces. Its mips are made here, since drivers differ where a side is odd.
 * @param {(typeof data.maps)[number]} map
 */
async function loadHdrCube({ files: [file], log_code, has_mips }) {
  const { image } = await (log_code ? loadLogarithms(file, log_code) : new EXRLoader().loadAsync(address(file)));
  const halves = /** @type {Uint16Array} */ (image.data);
  const faceLength = halves.length / 6;
  let faces = [5, 4, 3, 2, 1, 0].map((face) => halves.subarray(face * faceLength, (face + 1) * faceLength));
  const cube = new THREE.CubeTexture(faces.map(packedFace));
  const mipCount = has_mips ? Math.floor(Math.log2(image.width)) : 0;
  const mipmaps = Array.from({ length: mipCount }, () => {
    faces = faces.map(halved);
    return new THREE.CubeTexture(faces.map(packedFace));
  });
  const format = { format: THREE.RGBFormat, type: THREE.UnsignedInt101111Type, colorSpace: THREE.LinearSRGBColorSpace };
  return Object.assign(cube, format, { mipmaps, needsUpdate: true });
}

/** @param {(typeof data.maps)[number]} map */
async function loadMap(map) {
  const { files, is_8bit, has_mips } = map;
  const cube = await (is_8bit ? new THREE.CubeTextureLoader().loadAsync(files.map(address)) : loadHdrCube(map));
  cube.generateMipmaps = has_mips && is_8bit;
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

/**
 * A file that was deflated for the download.
 * @param {string} file
 */
export async function loadDeflated(file) {
  const response = await fetch(address(file));
  if (!response.ok) throw new Error(`${response.url} could not be loaded: ${response.status}`);
  return new Response(response.body?.pipeThrough(new DecompressionStream('deflate'))).arrayBuffer();
}

/**
 * Rows of four exact numbers.
 * @param {Float32Array} numbers
 * @param {number} width
 */
export function rowsTexture(numbers, width) {
  const texture = new THREE.DataTexture(numbers, width, numbers.length / 4 / width, THREE.RGBAFormat, THREE.FloatType);
  return Object.assign(texture, { needsUpdate: true });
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
