// Draws the brilliant with drei's material or with one of Glisten's exports, and times both alike.

import { MeshRefractionMaterial } from '@react-three/drei/materials/MeshRefractionMaterial.js';
import * as THREE from 'three';
import { MeshBVH, MeshBVHUniformStruct, SAH } from 'three-mesh-bvh';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';

/**
 * What `brilliant.py` asks for. Paths are relative to the working folder.
 * @typedef {object} Job
 * @property {{ mesh: string, sky: string, ior: number, bounces: number } | { folder: string }} subject drei's, or an export.
 * @property {number[]} eye
 * @property {number[]} target
 * @property {number} fov In degrees.
 * @property {number} side
 */

const WARM_UP_FRAMES = 2;
const TIMED_FRAMES = 9;

/**
 * Does the work of drei's React component, without chromatic aberration.
 * @param {Exclude<Job['subject'], { folder: string }>} subject
 * @param {THREE.Camera} camera
 * @param {number} side
 */
async function dreiScene({ mesh, sky, ior, bounces }, camera, side) {
  const [model, panorama] = await Promise.all([new OBJLoader().loadAsync(mesh), new EXRLoader().loadAsync(sky)]);
  panorama.mapping = THREE.EquirectangularReflectionMapping;
  const stone = /** @type {THREE.Mesh} */ (model.children[0]);
  const bvh = new MeshBVHUniformStruct();
  bvh.updateFrom(new MeshBVH(stone.geometry.clone(), { strategy: SAH }));

  /** @type {THREE.ShaderMaterial} */
  const material = new MeshRefractionMaterial();
  const uniforms = {
    bvh,
    ior,
    bounces,
    envMap: panorama,
    resolution: new THREE.Vector2(side, side),
    viewMatrixInverse: camera.matrixWorld,
    projectionMatrixInverse: camera.projectionMatrixInverse,
  };
  for (const [name, value] of Object.entries(uniforms)) material.uniforms[name].value = value;
  // The shader needs these to compile, but reads none of them for a panorama.
  material.defines = { CUBEUV_TEXEL_WIDTH: '1.0', CUBEUV_TEXEL_HEIGHT: '1.0', CUBEUV_MAX_MIP: '1.0' };
  stone.material = material;
  return Object.assign(new THREE.Scene(), { background: panorama }).add(stone);
}

/** @param {string} folder */
async function exportedScene(folder) {
  const { createObject, loadTextures } = await import(new URL(`${folder}/material.js`, document.baseURI).href);
  const { environment } = await loadTextures();
  return Object.assign(new THREE.Scene(), { background: environment }).add(await createObject());
}

/**
 * The median time of a frame, and its linear RGBA as 32-bit floats in base 64, with the bottom row first.
 * @param {Job} job
 */
export async function measure({ subject, eye, target, fov, side }) {
  const camera = new THREE.PerspectiveCamera(fov);
  camera.position.fromArray(eye);
  camera.lookAt(new THREE.Vector3().fromArray(target));
  const scene = await ('folder' in subject ? exportedScene(subject.folder) : dreiScene(subject, camera, side));

  const renderer = new THREE.WebGLRenderer();
  const film = new THREE.WebGLRenderTarget(side, side, { type: THREE.FloatType });
  renderer.setRenderTarget(film);
  const times = Array.from({ length: WARM_UP_FRAMES + TIMED_FRAMES }, () => {
    const start = performance.now();
    renderer.render(scene, camera);
    // WebGL's finish() does not wait in Chromium. Reading a pixel does.
    renderer.readRenderTargetPixels(film, 0, 0, 1, 1, new Float32Array(4));
    return performance.now() - start;
  });

  const light = new Float32Array(4 * side * side);
  renderer.readRenderTargetPixels(film, 0, 0, side, side, light);
  const context = renderer.getContext();
  const names = context.getExtension('WEBGL_debug_renderer_info');
  return {
    ms: times.slice(WARM_UP_FRAMES).toSorted((a, b) => a - b)[TIMED_FRAMES >> 1],
    adapter: String(context.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER)),
    pixels: btoa(Array.from(new Uint8Array(light.buffer), (byte) => String.fromCharCode(byte)).join('')),
  };
}
