// A piece of jewellery, in metres: standard metals, Quick stones and a baked shadow.

import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import data from './data.js';
import { address, loadTextures } from './textures.js';

/**
 * @typedef {{ name: string, material: number, color: number[], gem: Record<string, number | number[]> | null }} Choice
 * @typedef {{ start: number, size: number[], center: number[], half_size: number[], heights: number[] }} Shape
 * @typedef {{ name: string, number: number, assigned: Choice, variants: Choice[] }} Look
 * @typedef {{ shapes: Shape[], looks: Look[], radius: number, shadow: { height: number, width: number, opacity: number } }} Piece
 */
const piece = /** @type {Piece} */ (/** @type {unknown} */ (data.own));

/** The uniforms of each shape. */
async function loadShapes() {
  const { body } = await fetch(address(data.files.tables));
  const bytes = await new Response(body?.pipeThrough(new DecompressionStream('deflate'))).arrayBuffer();
  return piece.shapes.map(({ start, size: [width, height], center, half_size, heights }) => {
    const table = new THREE.DataTexture(new Float32Array(bytes, start, 4 * width * height), width, height, THREE.RGBAFormat, THREE.FloatType);
    table.needsUpdate = true;
    return { shape_table: table, shape_center: center, shape_half_size: half_size, shape_heights: heights };
  });
}

async function loadShadow() {
  const { height, width, opacity } = piece.shadow;
  const map = await new THREE.TextureLoader().loadAsync(address(data.files.shadow));
  const plane = new THREE.PlaneGeometry(width * piece.radius, width * piece.radius).rotateX(-Math.PI / 2);
  const shadow = new THREE.Mesh(plane, new THREE.MeshBasicMaterial({ map, opacity, transparent: true, depthWrite: false }));
  shadow.position.y = height * piece.radius;
  return Object.assign(shadow, { name: 'Shadow', visible: opacity > 0 });
}

/**
 * @param {THREE.ShaderMaterial} quick
 * @param {Record<string, unknown>} values
 */
function stoneMaterial(quick, values) {
  const own = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }]));
  const { vertexShader, fragmentShader } = quick;
  const material = new THREE.ShaderMaterial({ vertexShader, fragmentShader, uniforms: { ...quick.uniforms, ...own } });
  material.onBeforeRender = quick.onBeforeRender;
  return material;
}

/**
 * @param {THREE.ShaderMaterial} quick
 * @returns {Promise<import('./data.js').Subject>}
 */
export async function build(quick) {
  const [model, shapes, shadow, { environment }] = await Promise.all([
    new GLTFLoader().loadAsync(address(data.files.model)),
    loadShapes(),
    loadShadow(),
    loadTextures(),
  ]);
  /** @type {THREE.MeshStandardMaterial[]} */
  const standard = await model.parser.getDependencies('material');
  for (const material of standard) material.envMap = data.sceneProbe ? null : environment;
  /** @type {Map<string, THREE.Material>} */
  const stones = new Map();

  /**
   * @param {number} look
   * @param {Choice} choice
   */
  function assign(look, { material, gem }) {
    model.scene.traverse((part) => {
      if (!(part instanceof THREE.Mesh) || part.userData.look !== look) return;
      const shape = shapes[part.userData.shape];
      const key = `${material} ${part.userData.shape}`;
      if (gem && shape && !stones.has(key)) stones.set(key, stoneMaterial(quick, { ...shape, ...gem }));
      Object.assign(part, { material: stones.get(key) ?? standard[material], castShadow: true });
    });
  }

  /** @param {Look} look */
  const choicesOf = ({ assigned, variants }) => (variants.some(({ material }) => material === assigned.material) ? variants : [assigned, ...variants]);
  piece.looks.forEach(({ assigned }, index) => assign(index, assigned));
  // Parts with different textures have an entry each, and share their look's menu.
  const firsts = piece.looks.filter((look) => piece.looks.find(({ number }) => number === look.number) === look);
  const menus = firsts.map((first) => ({
    label: first.name,
    names: choicesOf(first).map((choice) => choice.name),
    colors: choicesOf(first).map((choice) => choice.color),
    chosen: first.assigned.name,
    /** @param {string} wanted */
    choose: (wanted) =>
      piece.looks.forEach((look, index) => {
        if (look.number === first.number) assign(index, choicesOf(look).find((choice) => choice.name === wanted) ?? look.assigned);
      }),
  }));
  return Object.assign(new THREE.Group().add(model.scene, shadow), { menus: menus.filter(({ names }) => names.length > 1), needsPlacing: true });
}
