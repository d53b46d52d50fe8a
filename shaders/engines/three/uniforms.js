// A material's tuned values, which both of three.js's renderers take in one form.

import * as THREE from 'three';
import data from './data.js';
import { loadTextures } from './textures.js';

/** @typedef {import('./data.js').Uniforms} Uniforms */

/** The names that `createMaterial` and `createObject` take. The first is the preset's own. */
export const variants = data.materials.map((material) => material.name);

/** @param {string} variant */
export async function tunedUniforms(variant) {
  const tuned = data.materials.find((material) => material.name === variant);
  if (!tuned) throw new Error(`There is no variant "${variant}"; there are: ${variants.join(', ')}`);
  /** @type {Uniforms} */
  const uniforms = { environment_flip: { value: -1 } };
  for (const [name, values] of Object.entries(tuned.uniforms)) {
    uniforms[name] = { value: values.length === 1 ? values[0] : [...values] };
  }
  for (const [name, value] of Object.entries(await loadTextures())) {
    uniforms[`${name}_texture`] = { value };
  }
  return uniforms;
}

/**
 * The same uniforms, of which these have values of their own.
 * @param {Uniforms} uniforms
 * @param {Record<string, unknown>} values
 */
export function withValues(uniforms, values) {
  return { ...uniforms, ...Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }])) };
}

/** The edge of a face, where the scene's environment is a panorama. */
const PROBE_SIDE = 256;

/** @type {WeakMap<THREE.Texture, THREE.Texture>} */
const cubesOfPanoramas = new WeakMap();

/**
 * Takes the scene's light and its environment, where the export was told to.
 * @param {THREE.Scene} scene
 * @param {Uniforms} uniforms
 * @param {(panorama: THREE.Texture, side: number) => THREE.Texture} cubeOf
 */
export function followScene(scene, uniforms, cubeOf) {
  const light = data.sceneLight && scene.getObjectByProperty('isDirectionalLight', true);
  if (light instanceof THREE.DirectionalLight) {
    const direction = light.getWorldPosition(new THREE.Vector3()).sub(light.target.getWorldPosition(new THREE.Vector3()));
    uniforms.to_light.value = direction.toArray();
    uniforms.light_color.value = light.color.clone().multiplyScalar(light.intensity).toArray();
  }
  const probe = data.sceneProbe && uniforms.environment_texture && scene.environment;
  if (probe && probe.mapping === THREE.EquirectangularReflectionMapping && !cubesOfPanoramas.has(probe)) {
    cubesOfPanoramas.set(probe, cubeOf(probe, PROBE_SIDE));
  }
  const cube = probe instanceof THREE.CubeTexture ? probe : probe && cubesOfPanoramas.get(probe);
  if (cube) {
    uniforms.environment_texture.value = cube;
    uniforms.environment_flip.value = cube.isRenderTargetTexture ? 1 : -1;
  }
}
