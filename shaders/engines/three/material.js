// A material from Glisten, for three.js's WebGLRenderer. Its tuned values and shaders are in data.js.

import * as THREE from 'three';
import data from './data.js';
import { build } from './object.js';
import { loadTextures } from './textures.js';
import { followScene, tunedUniforms, variants, withValues } from './uniforms.js';

export { loadTextures, variants };

/** @type {WeakMap<THREE.WebGLRenderer, THREE.WebGLRenderTarget>} */
const backFaceTargets = new WeakMap();

/**
 * The first pass. It goes into a linear target, since on the canvas the two passes would be added after tone mapping.
 * @param {THREE.WebGLRenderer} renderer
 * @param {THREE.Camera} camera
 * @param {THREE.Mesh} mesh
 * @param {THREE.Material} back
 */
function drawBackFaces(renderer, camera, mesh, back) {
  const { z: width, w: height } = renderer.getCurrentViewport(new THREE.Vector4());
  const nearest = { minFilter: THREE.NearestFilter, magFilter: THREE.NearestFilter };
  const backFaces = backFaceTargets.get(renderer) ?? new THREE.WebGLRenderTarget(width, height, { type: THREE.HalfFloatType, ...nearest });
  backFaceTargets.set(renderer, backFaces);
  backFaces.setSize(width, height);
  const { material, children } = mesh;
  const target = renderer.getRenderTarget();
  const face = renderer.getActiveCubeFace();
  const level = renderer.getActiveMipmapLevel();
  Object.assign(mesh, { material: back, children: [] });
  renderer.setRenderTarget(backFaces);
  renderer.state.buffers.depth.setMask(true);
  renderer.clear();
  renderer.render(mesh, camera);
  renderer.setRenderTarget(target, face, level);
  Object.assign(mesh, { material, children });
  return backFaces.texture;
}

/**
 * @param {import('./data.js').Uniforms} uniforms
 * @param {string} name
 * @returns {import('./data.js').Tuned}
 */
function materialOf(uniforms, name) {
  const shaders = { vertexShader: `#define VERTEX_STAGE\n${data.shader}`, fragmentShader: data.shader, uniforms };
  const material = new THREE.ShaderMaterial({ ...shaders, name, side: data.drawing.draws_far_side ? THREE.BackSide : THREE.FrontSide });
  const back = new THREE.ShaderMaterial({ ...shaders, side: THREE.BackSide, defines: { BACK_FACES: 1 } });
  material.addEventListener('dispose', () => back.dispose());
  material.onBeforeRender = (renderer, scene, camera, _geometry, object) => {
    followScene(scene, uniforms, (panorama, side) => new THREE.WebGLCubeRenderTarget(side).fromEquirectangularTexture(renderer, panorama).texture);
    if (data.drawing.has_back_pass && object instanceof THREE.Mesh) {
      uniforms.back_faces.value = drawBackFaces(renderer, camera, object, back);
    }
    material.uniformsNeedUpdate = true;
  };
  return Object.assign(material, { withValues: (/** @type {Record<string, unknown>} */ values) => materialOf(withValues(uniforms, values), name) });
}

/**
 * The material alone. README.txt says which meshes it suits.
 * @param {string} [variant]
 */
export async function createMaterial(variant = variants[0]) {
  // three.js writes a material's name into its GLSL, where anything but plain words could be read as code.
  return materialOf({ ...(await tunedUniforms(variant)), back_faces: { value: null } }, variant.replace(/[^\w -]/g, '_'));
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
 * @param {THREE.WebGLRenderer} renderer
 */
export function useEditorDisplay(renderer) {
  const chunks = THREE.ShaderChunk;
  const unchanged = 'vec3 CustomToneMapping( vec3 color ) { return color; }';
  chunks.tonemapping_pars_fragment = chunks.tonemapping_pars_fragment.replace(unchanged, () => data.toneMapping);
  renderer.toneMapping = THREE.CustomToneMapping;
  renderer.toneMappingExposure = data.editor.exposure;
}
