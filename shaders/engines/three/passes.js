// Shaders that are drawn over a whole picture.

import * as THREE from 'three';

const TRIANGLE = new THREE.BufferGeometry().setAttribute('position', new THREE.Float32BufferAttribute([-1, -1, 0, 3, -1, 0, -1, 3, 0], 3));
export const NO_CAMERA = new THREE.Camera();

/** @typedef {THREE.Mesh<THREE.BufferGeometry, THREE.RawShaderMaterial>} Pass */

/**
 * @param {string} fragmentShader
 * @param {import('./data.js').Uniforms} uniforms
 * @returns {Pass}
 */
export function passOf(fragmentShader, uniforms) {
  const vertexShader = 'in vec3 position; void main() { gl_Position = vec4(position, 1.0); }';
  const material = new THREE.RawShaderMaterial({ glslVersion: THREE.GLSL3, vertexShader, fragmentShader, uniforms, depthTest: false, blending: THREE.NoBlending });
  return Object.assign(new THREE.Mesh(TRIANGLE, material), { frustumCulled: false });
}

/**
 * @param {THREE.WebGLRenderer} renderer
 * @param {Pass} pass
 * @param {THREE.WebGLRenderTarget | null} target
 */
export function drawPass(renderer, pass, target) {
  renderer.setRenderTarget(target);
  renderer.render(pass, NO_CAMERA);
}
