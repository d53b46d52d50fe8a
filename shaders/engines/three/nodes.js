// The same material as material.js has, for three.js's WebGPURenderer and its WebGL 2 fallback.

import * as TSL from 'three/tsl';
import * as THREE from 'three/webgpu';
import data from './data.js';
import cores from './nodes-data.js';
import { build } from './object.js';
import { loadTextures, rowsTexture } from './textures.js';
import { followScene, tunedUniforms, variants, withValues } from './uniforms.js';

export { loadTextures, variants };

/** @typedef {import('./data.js').Uniforms} Uniforms */

/**
 * TSL's own types cannot follow code that is only known as text.
 * @type {Record<string, any>}
 */
const tsl = TSL;

/** By the number of their components. */
const TYPES = { 1: ['f32', 'float'], 2: ['vec2f', 'vec2'], 3: ['vec3f', 'vec3'], 16: ['mat4x4f', 'mat4'] };

/** @param {any} renderer */
const isWgsl = (renderer) => renderer.backend.isWebGPUBackend === true;

/**
 * Calls a core's function. Its textures are global, and their widths are passed only so that three.js binds them.
 * @param {boolean} wgsl
 * @param {string} core
 * @param {string} body
 * @param {[string, string[], unknown][]} inputs Each has a name, its types in WGSL and in GLSL, and a node.
 */
function called(wgsl, core, body, inputs) {
  const values = Object.fromEntries(inputs.map(([name, , node]) => [name, node]));
  if (wgsl) return tsl.wgslFn(`fn glisten(${inputs.map(([name, [type]]) => `${name}: ${type}`).join(', ')}) -> vec4f { ${body} }`, [tsl.wgsl(core)])(values);
  return tsl.glslFn(`vec4 glisten(${inputs.map(([name, [, type]]) => `${type} ${name}`).join(', ')}) { ${body} }`, [tsl.glsl(core)])(values);
}

/** @type {WeakMap<THREE.InstancedBufferAttribute, THREE.InstancedInterleavedBuffer>} */
const instanceBuffers = new WeakMap();

/** @param {THREE.Object3D} object */
function worldFromMesh(object) {
  if (!(object instanceof THREE.InstancedMesh)) return tsl.modelWorldMatrix;
  const { instanceMatrix } = object;
  const buffer = instanceBuffers.get(instanceMatrix) ?? Object.defineProperty(new THREE.InstancedInterleavedBuffer(instanceMatrix.array, 16), 'version', { get: () => instanceMatrix.version });
  instanceBuffers.set(instanceMatrix, buffer);
  return tsl.modelWorldMatrix.mul(tsl.mat4(...[0, 4, 8, 12].map((offset) => tsl.instancedBufferAttribute(buffer, 'vec4', 16, offset))));
}

/**
 * A node for each number of the material, which follows `uniforms`.
 * @param {Uniforms} uniforms
 */
function numberNodes(uniforms) {
  return Object.fromEntries(
    [...Object.keys(data.materials[0].uniforms), 'environment_flip'].map((name) => {
      const { length = 1 } = uniforms[name].value;
      const vector = length === 2 ? new THREE.Vector2() : new THREE.Vector3();
      const value = () => (length === 1 ? uniforms[name].value : vector.fromArray(uniforms[name].value));
      return [name, { types: TYPES[/** @type {1 | 2 | 3} */ (length)], node: tsl.uniform(value()).onObjectUpdate(value) }];
    }),
  );
}

/**
 * @param {Uniforms} uniforms
 * @returns {[string, string[], unknown][]}
 */
function textureInputs(uniforms) {
  const rows = uniforms.pose_rows ?? uniforms.shape_rows ?? { value: [0, 0, 0, 0] };
  const own = rowsTexture(Float32Array.from(rows.value), rows.value.length / 4);
  const current = (/** @type {string} */ name) => {
    if (name !== 'own_rows') return uniforms[`${name}_texture`].value;
    if (rows.value.some((/** @type {number} */ value, /** @type {number} */ index) => Math.fround(value) !== own.image.data?.[index])) {
      own.image.data?.set(rows.value);
      own.needsUpdate = true;
    }
    return own;
  };
  return cores.textures.map((name) => {
    const node = (current(name).isCubeTexture ? tsl.cubeTexture : tsl.texture)(current(name)).setName(`${name}_texture`);
    // Two slots that hold the same texture would otherwise share one name.
    node.getUniformHash = () => node.uuid;
    node.onObjectUpdate(() => current(name));
    return [`width_of_${name}`, TYPES[1], tsl.float(tsl.textureSize(node, 0).x)];
  });
}

/**
 * What the depth buffer holds for a depth in view space.
 * @param {any} depth
 * @param {{ renderer: any, camera: any }} builder
 */
function bufferDepth(depth, { renderer, camera }) {
  if (renderer.logarithmicDepthBuffer && camera.isPerspectiveCamera) return tsl.viewZToLogarithmicDepth(depth, tsl.cameraNear, tsl.cameraFar);
  const clip = tsl.cameraProjectionMatrix.mul(tsl.vec4(0, 0, depth, 1));
  return isWgsl(renderer) || renderer.reversedDepthBuffer ? clip.z.div(clip.w) : clip.z.div(clip.w).mul(0.5).add(0.5);
}

/**
 * @param {Uniforms} uniforms
 * @returns {import('./data.js').Tuned}
 */
function materialOf(uniforms) {
  const { has_back_pass, draws_far_side, writes_depth } = data.drawing;
  const material = new THREE.NodeMaterial();
  const numbers = numberNodes(uniforms);
  let place = tsl.positionGeometry;
  if (writes_depth) {
    // The box grows where a game softens the blend or widens the outline.
    const [crowding, margin] = data.own.growth;
    const growth = tsl.float(crowding).div(numbers.blend.node).add(numbers.outline_width.node.mul(2)).sub(margin).max(0);
    material.positionNode = place.add(place.sign().mul(growth));
    place = tsl.varying(material.positionNode);
  }

  const drawn = tsl.Fn((/** @type {any} */ { object, camera, renderer }) => {
    /** @type {[string, string[], unknown][]} */
    const point = [
      ['on_mesh', TYPES[3], place],
      ['mesh_normal', TYPES[3], tsl.normalGeometry],
      ['world_from_mesh', TYPES[16], worldFromMesh(object)],
      ['view_from_world', TYPES[16], tsl.cameraViewMatrix],
      ['is_parallel', TYPES[1], tsl.float(Number(camera.isOrthographicCamera === true))],
      ['is_front', TYPES[1], tsl.float(tsl.frontFacing)],
    ];
    /** @type {[string, string[], unknown][]} */
    const tuned = Object.entries(numbers).map(([name, { types, node }]) => [`new_${name}`, types, node]);
    const body = `environment_flip = new_environment_flip;
      return drawn(make_params(${cores.parameters.map((name) => `new_${name}`)}), MeshPoint(${point.map(([name]) => name)}), normalize(new_to_light), new_light_color);`;
    return called(isWgsl(renderer), isWgsl(renderer) ? cores.wgsl : cores.glsl, body, [...point, ...tuned, ...textureInputs(uniforms)]);
  })().toVar();

  material.colorNode = tsl.vec4(drawn.rgb, 1);
  if (writes_depth) {
    material.maskNode = drawn.w.lessThan(1e29);
    material.depthNode = tsl.Fn((/** @type {any} */ builder) => bufferDepth(drawn.w, builder))();
  }
  material.side = draws_far_side ? THREE.BackSide : THREE.FrontSide;
  if (has_back_pass) {
    // The back faces cover what is behind them, and the front faces, which have next to no alpha, add to those.
    // With none at all, r180 would discard them.
    material.opacityNode = tsl.float(tsl.frontFacing).oneMinus().max(1e-5);
    Object.assign(material, { transparent: true, side: THREE.DoubleSide, blending: THREE.CustomBlending, blendSrc: THREE.OneFactor, blendDst: THREE.OneMinusSrcAlphaFactor });
  }
  numbers.environment_flip.node.onObjectUpdate((/** @type {any} */ { renderer, scene }) => {
    followScene(scene, uniforms, (panorama, side) => new THREE.CubeRenderTarget(side).fromEquirectangularTexture(renderer, panorama).texture);
    return uniforms.environment_flip.value;
  });
  return Object.assign(material, { uniforms, withValues: (/** @type {Record<string, unknown>} */ values) => materialOf(withValues(uniforms, values)) });
}

/**
 * The material alone. Its values are in `uniforms`, as a ShaderMaterial's are.
 * @param {string} [variant]
 */
export async function createMaterial(variant = variants[0]) {
  return materialOf(await tunedUniforms(variant));
}

/**
 * The material on what it is drawn on, ready to add to a scene.
 * @param {string} [variant]
 */
export async function createObject(variant) {
  return build(await createMaterial(variant));
}

/**
 * Gives the renderer the editor's exposure and tone map.
 * @param {THREE.WebGPURenderer} renderer
 */
export function useEditorDisplay(renderer) {
  const curve = tsl.Fn((/** @type {any[]} */ [color, exposure]) => {
    const wgsl = isWgsl(renderer);
    const body = `return ${wgsl ? 'vec4f' : 'vec4'}(glisten_tone_map(light), 1.0);`;
    return called(wgsl, wgsl ? cores.toneMapWgsl : cores.toneMapGlsl, body, [['light', TYPES[3], color.mul(exposure)]]).rgb;
  });
  /** @type {any} */ (renderer.library).addToneMapping(curve, THREE.CustomToneMapping);
  renderer.toneMapping = THREE.CustomToneMapping;
  renderer.toneMappingExposure = data.editor.exposure;
}
