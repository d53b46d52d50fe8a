// A material from Glisten, for three.js's WebGLRenderer. Its tuned values and shaders are in data.js.

import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { HDRCubeTextureLoader } from 'three/addons/loaders/HDRCubeTextureLoader.js';
import { Character } from './character.js';
import data from './data.js';

/** The names that `createMaterial` and `createObject` take. The first is the preset's own. */
export const variants = data.materials.map((material) => material.name);

/** @param {string} file */
const address = (file) => new URL(file, import.meta.url).href;

/** @type {Promise<Record<string, THREE.Texture>> | undefined} */
let loading;

/** The maps and images by name. Every material shares them. */
export function loadTextures() {
  const maps = data.maps.map(async ({ name, files, is_8bit }) => {
    const loader = is_8bit ? new THREE.CubeTextureLoader() : new HDRCubeTextureLoader();
    return [name, await loader.loadAsync(files.map(address))];
  });
  const images = data.images.map(async ({ name, files, is_data }) => {
    const texture = await new THREE.TextureLoader().loadAsync(address(files[0]));
    texture.colorSpace = is_data ? THREE.NoColorSpace : THREE.SRGBColorSpace;
    texture.wrapS = texture.wrapT = /eyes|mouth/.test(name) ? THREE.RepeatWrapping : THREE.ClampToEdgeWrapping;
    return [name, texture];
  });
  return Promise.all([...maps, ...images]).then(Object.fromEntries);
}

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
  const [target, face, level] = [renderer.getRenderTarget(), renderer.getActiveCubeFace(), renderer.getActiveMipmapLevel()];
  Object.assign(mesh, { material: back, children: [] });
  renderer.setRenderTarget(backFaces);
  renderer.state.buffers.depth.setMask(true);
  renderer.clear();
  renderer.render(mesh, camera);
  renderer.setRenderTarget(target, face, level);
  Object.assign(mesh, { material, children });
  return backFaces.texture;
}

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
    cubesOfPanoramas.set(probe, new THREE.WebGLCubeRenderTarget(256).fromEquirectangularTexture(renderer, probe).texture);
  }
  const cube = probe instanceof THREE.CubeTexture ? probe : probe && cubesOfPanoramas.get(probe);
  if (cube) {
    uniforms.environment_texture.value = cube;
    uniforms.environment_flip.value = cube.isRenderTargetTexture ? 1 : -1;
  }
}

/**
 * The cubemap diamond suits any Mesh or InstancedMesh. The other two need their own mesh: see `createObject`.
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
  for (const [name, value] of Object.entries(await (loading ??= loadTextures()))) {
    uniforms[`${name}_texture`] = { value };
  }
  if (data.character) uniforms.pose = { value: [...data.character.motion.rest.pose] };

  const shaders = { vertexShader: data.vertexShader, fragmentShader: data.fragmentShader, uniforms };
  const material = new THREE.ShaderMaterial({ ...shaders, name: variant, side: data.character ? THREE.BackSide : THREE.FrontSide });
  const back = new THREE.ShaderMaterial({ ...shaders, side: THREE.BackSide, defines: { BACK_FACES: 1 } });
  material.addEventListener('dispose', () => back.dispose());
  material.onBeforeRender = (renderer, scene, camera, _geometry, object) => {
    followScene(renderer, scene, uniforms);
    if (data.twoPasses && object instanceof THREE.Mesh) uniforms.back_faces.value = drawBackFaces(renderer, camera, object, back);
    material.uniformsNeedUpdate = true;
  };
  return material;
}

/**
 * The stone at its own scale and pivot, or a `Character`.
 * @param {string} [variant]
 * @returns {Promise<THREE.Object3D>}
 */
export async function createObject(variant) {
  const material = await createMaterial(variant);
  if (data.character) return new Character(material, data.character, data.placement);
  const stone = /** @type {THREE.Mesh} */ ((await new GLTFLoader().loadAsync(address(data.mesh))).scene.children[0]);
  return Object.assign(new THREE.Mesh(stone.geometry, material), { castShadow: true });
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
