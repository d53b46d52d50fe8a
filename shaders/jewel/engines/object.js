// A piece of jewellery, in metres: standard metals with baked occlusion, Quick stones and a baked shadow.

import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import data from './data.js';
import { address, loadDeflated, loadTextures, rowsTexture } from './textures.js';

/**
 * @typedef {object} Choice
 * @property {string} name
 * @property {number} material Among the model's.
 * @property {string} swatch
 * @property {number[]} hidden What is left of its colour where other parts hide the sky.
 * @property {Record<string, number | number[]> | null} gem The Quick shader's uniforms.
 * @property {number[]} rows What the tracer reads of it.
 */
/**
 * @typedef {{ start: number, length: number, rows: number[], is_convex: boolean, is_smooth: boolean }} Shape
 * @typedef {{ name: string, number: number, groove: number, assigned: Choice, variants: Choice[] }} Look
 * @typedef {{ shapes: Shape[], looks: Look[], radius: number, shadow: { height: number, width: number, opacity: number } }} Piece
 */

export const piece = /** @type {Piece} */ (/** @type {unknown} */ (data.own));

const TABLE_WIDTH = 64;

async function loadShadow() {
  const { height, width, opacity } = piece.shadow;
  const map = await new THREE.TextureLoader().loadAsync(address(data.files.shadow));
  const plane = new THREE.PlaneGeometry(width * piece.radius, width * piece.radius).rotateX(-Math.PI / 2);
  const shadow = new THREE.Mesh(plane, new THREE.MeshBasicMaterial({ map, opacity, transparent: true, depthWrite: false }));
  shadow.position.y = height * piece.radius;
  return Object.assign(shadow, { name: 'Shadow', visible: opacity > 0 });
}

/**
 * Stones of one material and shape become one mesh. Mirrored ones get another, since their faces wind the other way.
 * @param {THREE.Object3D} top
 */
function instanceStones(top) {
  /** @type {Map<string, THREE.Mesh[]>} */
  const groups = new Map();
  for (const part of top.children) {
    part.updateMatrix();
    const key = `${part.userData.look} ${part.userData.shape} ${part.matrix.determinant() < 0}`;
    if (part instanceof THREE.Mesh && 'shape' in part.userData) groups.set(key, [...(groups.get(key) ?? []), part]);
  }
  for (const stones of groups.values()) {
    const [{ geometry, material, matrix, name, userData }] = stones;
    const crowd = Object.assign(new THREE.InstancedMesh(geometry, material, stones.length), { name, userData });
    crowd.scale.x = Math.sign(matrix.determinant());
    stones.forEach((stone, index) => crowd.setMatrixAt(index, new THREE.Matrix4().makeScale(crowd.scale.x, 1, 1).multiply(stone.matrix)));
    top.remove(...stones).add(crowd);
  }
}

/**
 * Puts the baked occlusion into the vertex colours, which every renderer's standard material reads.
 * @param {THREE.BufferGeometry} geometry
 * @param {number[]} hidden
 */
function shade(geometry, hidden) {
  const open = geometry.getAttribute('_openness');
  if (!open) return;
  geometry.userData.paint ??= geometry.getAttribute('color') ?? false;
  const { paint } = geometry.userData;
  const colors = new Float32Array(3 * open.count).map((_, index) => {
    const [vertex, channel] = [Math.floor(index / 3), index % 3];
    return THREE.MathUtils.lerp(hidden[channel], 1, open.getX(vertex)) * (paint ? paint.getComponent(vertex, channel) : 1);
  });
  geometry.setAttribute('color', new THREE.BufferAttribute(colors, 3));
}

/**
 * @param {import('./data.js').Tuned} quick
 * @returns {Promise<import('./data.js').Subject>}
 */
export async function build(quick) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  const [model, tables, shadow, { environment, stone_environment }] = await Promise.all([
    loadDeflated(data.files.model).then((bytes) => loader.parseAsync(bytes, '')),
    loadDeflated(data.files.tables).then((bytes) => new Float32Array(bytes)),
    loadShadow(),
    loadTextures(),
  ]);
  /** @type {THREE.MeshStandardMaterial[]} */
  const standard = await model.parser.getDependencies('material');
  for (const material of standard) material.envMap = data.sceneProbe ? null : environment;
  const [top] = model.scene.children;
  instanceStones(top);
  const parts = top.children.filter((part) => part instanceof THREE.Mesh);

  const shapes = piece.shapes.map(({ start, length, rows, is_smooth }) => ({
    shape_table_texture: rowsTexture(tables.subarray(start, start + length), TABLE_WIDTH),
    shape_rows: rows,
    ...(stone_environment && !is_smooth && !data.sceneProbe ? { environment_texture: stone_environment } : {}),
  }));
  /** @type {Map<string, THREE.Material>} */
  const stones = new Map();
  const chosen = piece.looks.map(({ assigned }) => assigned);

  /**
   * @param {number} look
   * @param {Choice} choice
   */
  function assign(look, choice) {
    chosen[look] = choice;
    for (const part of parts.filter(({ userData }) => userData.look === look)) {
      const shape = shapes[part.userData.shape];
      const key = `${choice.material} ${part.userData.shape}`;
      if (choice.gem && shape && !stones.has(key)) stones.set(key, quick.withValues({ ...shape, ...choice.gem }));
      shade(part.geometry, choice.hidden);
      standard[choice.material].vertexColors = part.geometry.hasAttribute('color');
      Object.assign(part, { material: stones.get(key) ?? standard[choice.material], castShadow: true });
    }
  }

  /** @param {Look} look */
  const choicesOf = ({ assigned, variants }) => (variants.some(({ material }) => material === assigned.material) ? variants : [assigned, ...variants]);
  piece.looks.forEach(({ assigned }, index) => assign(index, assigned));
  // Parts with different textures have an entry each, and share their look's menu.
  const firsts = piece.looks.filter((look) => piece.looks.find(({ number }) => number === look.number) === look);
  const menus = firsts.map((first) => ({
    label: first.name,
    names: choicesOf(first).map((choice) => choice.name),
    colors: choicesOf(first).map((choice) => choice.swatch),
    chosen: first.assigned.name,
    /** @param {string} wanted */
    choose: (wanted) =>
      piece.looks.forEach((look, index) => {
        if (look.number === first.number) assign(index, choicesOf(look).find((choice) => choice.name === wanted) ?? look.assigned);
      }),
  }));

  /** @type {import('./data.js').Subject['createTracer']} */
  const createTracer = async (viewer, mostSide) => (await import('./tracer.js')).createTracer({ parts, standard, tables, chosen }, viewer, mostSide);
  return Object.assign(new THREE.Group().add(model.scene, shadow), { menus: menus.filter(({ names }) => names.length > 1), needsPlacing: true, shadow, createTracer });
}
