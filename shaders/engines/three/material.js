// A material from Glisten, for three.js's WebGLRenderer. Its tuned values and shaders are in data.js.

import * as THREE from 'three';
import data from './data.js';
import { build } from './object.js';
import { loadTextures } from './textures.js';

export { loadTextures };

/** The names that `createMaterial` and `createObject` take. The first is the preset's own. */
export const variants = data.materials.map((material) => material.name);

/** @type {THREE.WebGLRenderTarget | undefined} */
let backFaces;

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
  backFaces ??= new THREE.WebGLRenderTarget(width, height, { type: THREE.HalfFloatType, ...nearest });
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

/** The edge of a face, where the scene's environment is a panorama. */
const PROBE_SIDE = 256;
/** @type {WeakMap<THREE.Texture, THREE.Texture>} */
const cubesOfPanoramas = new WeakMap();

/**
 * @param {THREE.WebGLRenderer} renderer
 * @param {THREE.Scene} scene
 * @param {Record<string, THREE.IUniform>} uniforms
 */
function followScene(renderer, scene, uniforms) {
  const light = data.sceneLight && scene.getObjectByProperty('isDirectionalLight', true);
  if (light instanceof THREE.DirectionalLight) {
    const direction = light.getWorldPosition(new THREE.Vector3()).sub(light.target.getWorldPosition(new THREE.Vector3()));
    uniforms.to_light.value = direction.toArray();
    uniforms.light_color.value = light.color.clone().multiplyScalar(light.intensity).toArray();
  }
  const probe = data.sceneProbe && uniforms.environment_texture && scene.environment;
  if (probe && probe.mapping === THREE.EquirectangularReflectionMapping && !cubesOfPanoramas.has(probe)) {
    cubesOfPanoramas.set(probe, new THREE.WebGLCubeRenderTarget(PROBE_SIDE).fromEquirectangularTexture(renderer, probe).texture);
  }
  const cube = probe instanceof THREE.CubeTexture ? probe : probe && cubesOfPanoramas.get(probe);
  if (cube) {
    uniforms.environment_texture.value = cube;
    uniforms.environment_flip.value = cube.isRenderTargetTexture ? 1 : -1;
  }
}

/**
 * The material alone. README.txt says which meshes it suits.
 * @param {string} [variant]
 */
export async function createMaterial(variant = variants[0]) {
  const tuned = data.materials.find((material) => material.name === variant);
  if (!tuned) throw new Error(`There is no variant "${variant}"; there are: ${variants.join(', ')}`);

  /** @type {Record<string, THREE.IUniform>} */
  const uniforms = { environment_flip: { value: -1 }, back_faces: { value: null } };
  for (const [name, values] of Object.entries(tuned.uniforms)) {
    uniforms[name] = { value: values.length === 1 ? values[0] : [...values] };
  }
  for (const [name, value] of Object.entries(await loadTextures())) {
    uniforms[`${name}_texture`] = { value };
  }

  const shaders = { vertexShader: `#define VERTEX_STAGE\n${data.shader}`, fragmentShader: data.shader, uniforms };
  // three.js writes a material's name into its GLSL, where anything but plain words could be read as code.
  const name = variant.replace(/[^\w -]/g, '_');
  const material = new THREE.ShaderMaterial({ ...shaders, name, side: data.drawing.draws_far_side ? THREE.BackSide : THREE.FrontSide });
  const back = new THREE.ShaderMaterial({ ...shaders, side: THREE.BackSide, defines: { BACK_FACES: 1 } });
  material.addEventListener('dispose', () => back.dispose());
  material.onBeforeRender = (renderer, scene, camera, _geometry, object) => {
    followScene(renderer, scene, uniforms);
    if (data.drawing.has_back_pass && object instanceof THREE.Mesh) {
      uniforms.back_faces.value = drawBackFaces(renderer, camera, object, back);
    }
    material.uniformsNeedUpdate = true;
  };
  return material;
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
