// Lays a piece out in rows of four numbers, as `shaders/jewel/engines/tracer.wgsl` reads it, from the very meshes that
// the moving picture draws.

import * as THREE from 'three';
import { breathe, buildHierarchy } from './hierarchy.js';
import { piece } from './object.js';
import { passOf } from './passes.js';
import { loadTextures, rowsTexture } from './textures.js';
import traced from './tracer-data.js';

const WIDTH = 2048;
const SHEET_WIDTH = 4096;
/** As the shader counts them. */
const WRAPPINGS = [THREE.RepeatWrapping, THREE.ClampToEdgeWrapping, THREE.MirroredRepeatWrapping];

/** @typedef {{ mesh: THREE.Mesh, matrix: THREE.Matrix4, look: number, shape?: number }} Part */

/**
 * Each stone is a part of its own.
 * @param {THREE.Mesh} mesh
 * @returns {Part[]}
 */
function partsOf(mesh) {
  mesh.updateWorldMatrix(true, false);
  const { look, shape } = mesh.userData;
  if (!(mesh instanceof THREE.InstancedMesh)) return [{ mesh, matrix: mesh.matrixWorld, look, shape }];
  const matrixOf = (/** @type {number} */ index) => mesh.matrixWorld.clone().multiply(new THREE.Matrix4().fromArray(mesh.instanceMatrix.array, 16 * index));
  return Array.from({ length: mesh.count }, (_, index) => ({ mesh, matrix: matrixOf(index), look, shape }));
}

/**
 * Octahedral coordinates of 12 bits each, in one exact float.
 * @param {THREE.Vector3} normal
 */
function packed({ x, y, z }) {
  const sum = Math.abs(x) + Math.abs(y) + Math.abs(z) || 1;
  const fold = (/** @type {number} */ own, /** @type {number} */ other) => (z >= 0 ? own / sum : (1 - Math.abs(other / sum)) * (own < 0 ? -1 : 1));
  return Math.round((fold(x, y) + 1) * 2047) * 4096 + Math.round((fold(y, x) + 1) * 2047);
}

/**
 * For each triangle in the world: three rows of its corners, its box, its part, and three rows of its paint.
 * @param {Part[]} parts
 */
async function trianglesOf(parts) {
  const count = parts.reduce((sum, { mesh }) => sum + (mesh.geometry.index?.count ?? 0) / 3, 0);
  const [corners, boxes, owners] = [new Float32Array(12 * count), new Float32Array(6 * count), new Uint32Array(count)];
  const paints = new Float32Array(traced.isPainted ? 12 * count : 0);
  const [point, normal, color, box] = [new THREE.Vector3(), new THREE.Vector3(), new THREE.Color(), new THREE.Box3()];
  let triangle = 0;
  for (const [number, { mesh, matrix }] of parts.entries()) {
    const { index, attributes, userData } = mesh.geometry;
    const winding = matrix.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
    for (let first = 0; index && first < index.count; first += 3, triangle++) {
      if (first % 3000 === 0) await breathe();
      box.makeEmpty();
      for (let corner = 0; corner < 3; corner++) {
        const [vertex, at] = [index.getX(first + winding[corner]), 12 * triangle + 4 * corner];
        box.expandByPoint(point.fromBufferAttribute(attributes.position, vertex).applyMatrix4(matrix));
        point.toArray(corners, at);
        corners[at + 3] = packed(normal.fromBufferAttribute(attributes.normal, vertex).transformDirection(matrix));
        if (!traced.isPainted) continue;
        const { r, g, b } = (userData.paint ? color.fromBufferAttribute(userData.paint, vertex) : color.setScalar(1)).convertLinearToSRGB();
        paints.set([attributes.uv?.getX(vertex) ?? 0, attributes.uv?.getY(vertex) ?? 0, Math.round(255 * r) + 256 * Math.round(255 * g) + 65536 * Math.round(255 * b)], at);
      }
      box.min.toArray(boxes, 6 * triangle);
      box.max.toArray(boxes, 6 * triangle + 3);
      owners[triangle] = number;
    }
  }
  return { corners, boxes, owners, paints };
}

/**
 * @param {Part} part
 * @param {number} tablesStart
 */
function partRows({ mesh, matrix, look, shape }, tablesStart) {
  const table = shape === undefined ? undefined : piece.shapes[shape];
  const placement = matrix.clone();
  if (!table) {
    mesh.geometry.computeBoundingSphere();
    const { center, radius } = /** @type {THREE.Sphere} */ (mesh.geometry.boundingSphere);
    placement.multiply(new THREE.Matrix4().makeScale(radius, radius, radius).setPosition(center));
  }
  const firstRow = table?.is_convex ? tablesStart + table.start / 4 : 0;
  const facts = [placement.getMaxScaleOnAxis(), firstRow, Number(table?.is_smooth ?? mesh.userData.is_smooth ?? false), look];
  return [...placement.invert().transpose().elements.slice(0, 12), ...facts, ...(table?.rows ?? new Float32Array(8))];
}

/**
 * Puts the materials' maps on one sheet, and returns the three rows of each part's colour, finish and normal map.
 * @param {Part[]} parts
 * @param {THREE.MeshStandardMaterial[]} standard
 */
function mapsOf(parts, standard) {
  const materialOf = (/** @type {Part} */ { look }) => standard[piece.looks[look].assigned.material];
  const mapsIn = (/** @type {THREE.MeshStandardMaterial} */ material) => [material.map, material.roughnessMap, material.normalMap];
  const images = [...new Set(parts.flatMap((part) => mapsIn(materialOf(part)).flatMap((map) => /** @type {ImageBitmap} */ (map?.image) ?? [])))];
  const columns = Math.ceil(Math.sqrt(images.length)) || 1;
  const side = Math.floor(Math.min(SHEET_WIDTH / columns, Math.max(1, ...images.map(({ width, height }) => Math.max(width, height)))));
  const canvas = Object.assign(document.createElement('canvas'), { width: columns * side, height: columns * side });
  const areas = images.map((image, index) => {
    const area = /** @type {[number, number, number, number]} */ ([(index % columns) * side, Math.floor(index / columns) * side, Math.min(image.width, side), Math.min(image.height, side)]);
    canvas.getContext('2d')?.drawImage(image, ...area);
    return area;
  });
  const rowsOf = (/** @type {Part} */ part) =>
    mapsIn(materialOf(part)).flatMap((map, kind) => {
      if (!map) return Array.from({ length: 12 }, () => 0);
      map.updateMatrix();
      const [ux, uy, , vx, vy, , x, y] = map.matrix.elements;
      const wrapping = WRAPPINGS.indexOf(map.wrapS) + 4 * WRAPPINGS.indexOf(map.wrapT);
      const strength = [Number(materialOf(part).transparent), 0, materialOf(part).normalScale.x][kind];
      return [...areas[images.indexOf(/** @type {ImageBitmap} */ (map.image))], ux, vx, x, wrapping, uy, vy, y, strength];
    });
  const sheet = Object.assign(new THREE.CanvasTexture(canvas), { flipY: false, generateMipmaps: false, minFilter: THREE.LinearFilter });
  return { sheet, rows: parts.flatMap(rowsOf) };
}

/**
 * @param {Float32Array} rows Three for each triangle.
 * @param {Uint32Array} order
 */
const inOrder = (rows, order) => rows.map((_, index) => rows[12 * order[Math.floor(index / 12)] + (index % 12)]);

/**
 * @param {{ parts: THREE.Mesh[], standard: THREE.MeshStandardMaterial[], tables: Float32Array, chosen: import('./object.js').Choice[] }} model
 * @param {import('./data.js').Uniforms} viewer
 * @param {number} mostSide
 * @returns {Promise<import('./data.js').Tracer>}
 */
export async function createTracer({ parts: meshes, standard, tables, chosen }, viewer, mostSide) {
  const parts = meshes.flatMap(partsOf);
  const { corners, boxes, owners, paints } = await trianglesOf(parts);
  const { nodes, order } = await buildHierarchy(boxes);
  const maps = traced.isPainted ? mapsOf(parts, standard) : { sheet: null, rows: [] };
  const words = new Float32Array(4 * order.length);
  order.forEach((triangle, place) => words.set([owners[triangle], piece.looks[parts[owners[triangle]].look].groove], 4 * place));

  const tablesStart = (corners.length + nodes.length + words.length) / 4;
  const sections = [inOrder(corners, order), nodes, words, tables, parts.flatMap((part) => partRows(part, tablesStart)), [1 + maps.rows.length / 4, 0, 0, 0], maps.rows, inOrder(paints, order)];
  const starts = [0];
  for (const section of sections) starts.push(starts[starts.length - 1] + section.length / 4);
  const height = Math.ceil(starts[sections.length] / WIDTH);
  if (height > mostSide) throw new Error('The piece does not fit in one texture.');
  const rows = new Float32Array(4 * WIDTH * height);
  sections.forEach((section, index) => rows.set(section, 4 * starts[index]));

  const lookRows = new Float32Array(chosen.length * chosen[0].rows.length);
  const looks = rowsTexture(lookRows, chosen[0].rows.length / 4);
  const uniforms = {
    ...viewer,
    piece_texture: { value: rowsTexture(rows, WIDTH) },
    piece_starts: { value: [starts[1], starts[2], starts[4], starts[5]] },
    look_texture: { value: looks },
    sheet_texture: { value: maps.sheet },
    stone_environment_texture: { value: (await loadTextures()).stone_environment ?? null },
    bands: { value: traced.bands[0] },
    sample_jitter: { value: [0, 0] },
    sample_index: { value: 0 },
  };
  const pass = passOf(traced.shader, uniforms);

  /** @type {import('./data.js').Tracer['passFor']} */
  function passFor(sample, jitter) {
    if (sample === 0) {
      lookRows.set(chosen.flatMap((choice) => choice.rows));
      looks.needsUpdate = true;
    }
    uniforms.bands.value = traced.bands[sample % traced.bands.length];
    uniforms.sample_jitter.value = jitter;
    uniforms.sample_index.value = sample;
    return pass;
  }
  return { pass, passFor };
}
