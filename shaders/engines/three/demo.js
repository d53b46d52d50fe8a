// The material as the editor showed it.

import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import data from './data.js';
import { createObject, loadTextures, useEditorDisplay, variants } from './material.js';
import { place } from './place.js';

const { eye, target, fov, orthographic, background } = data.editor;

export const renderer = new THREE.WebGLRenderer({ antialias: true });
useEditorDisplay(renderer);
export const scene = new THREE.Scene();
export const camera = orthographic ? new THREE.OrthographicCamera(-1, 1, 1, -1, -100, 100) : new THREE.PerspectiveCamera(fov, 1, 0.05, 2000);
camera.position.fromArray(eye);
const controls = new OrbitControls(camera, renderer.domElement);
controls.target.fromArray(target);
controls.update();

function resize() {
  const aspect = innerWidth / innerHeight;
  const half = Math.tan(THREE.MathUtils.degToRad(fov / 2)) * camera.position.distanceTo(controls.target);
  Object.assign(camera, orthographic ? { left: -half * aspect, right: half * aspect, top: half, bottom: -half } : { aspect });
  camera.updateProjectionMatrix();
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
}

/** @type {import('./data.js').Subject} */
let subject;

/** @param {string} variant */
async function show(variant) {
  subject = await createObject(variant);
  // A bare mesh comes at its own scale and pivot.
  if (subject instanceof THREE.Mesh) place(subject, data.placement);
  scene.clear().add(subject);
  return subject;
}

/**
 * @param {string} label
 * @param {string[]} names
 * @param {(name: string) => unknown} choose
 */
function addMenu(label, names, choose) {
  if (names.length < 2) return;
  const menu = Object.assign(document.createElement('select'), { title: label, onchange: () => choose(menu.value) });
  menu.append(...names.map((name) => new Option(name || label, name)));
  document.querySelector('nav')?.append(menu);
}

document.title = data.name;
document.body.prepend(renderer.domElement);
addEventListener('resize', resize);
resize();
scene.background = background ? new THREE.Color().fromArray(background) : ((await loadTextures()).environment ?? null);
const { menus = [] } = await show(variants[0]);
addMenu('Variant', variants, show);
menus.forEach(({ label, names }, index) => addMenu(label, names, (name) => subject.menus?.[index].choose(name)));

let lastTime = performance.now();
renderer.setAnimationLoop((time) => {
  subject.update?.(Math.max(time - lastTime, 0) / 1000);
  lastTime = time;
  renderer.render(scene, camera);
});
