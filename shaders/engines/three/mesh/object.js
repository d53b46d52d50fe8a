// The exported mesh, at its own scale and pivot.

import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import data from './data.js';
import { address } from './textures.js';

/**
 * @param {import('./data.js').Tuned} material
 * @returns {Promise<import('./data.js').Subject>}
 */
export async function build(material) {
  const { scene } = await new GLTFLoader().loadAsync(address(data.files.mesh));
  const { geometry } = /** @type {THREE.Mesh} */ (scene.children[0]);
  return Object.assign(new THREE.Mesh(geometry, material), { castShadow: true, needsPlacing: true });
}
