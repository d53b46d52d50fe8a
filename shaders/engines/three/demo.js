// The material as the editor showed it.

import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { Character, place } from './character.js';
import data from './data.js';
import { createObject, useEditorDisplay, variants } from './material.js';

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

/** @type {THREE.Object3D | undefined} */
let subject;

/** @param {string} variant */
async function show(variant) {
  const object = await createObject(variant);
  if (object instanceof THREE.Mesh) place(object, data.placement);
  const mesh = object instanceof Character ? object.body : /** @type {THREE.Mesh<THREE.BufferGeometry, THREE.ShaderMaterial>} */ (object);
  scene.background = background ? new THREE.Color().fromArray(background) : (mesh.material.uniforms.environment_texture?.value ?? null);
  scene.clear().add((subject = object));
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
await show(variants[0]);
addMenu('Variant', variants, show);
const { clips = [], expressions = [] } = data.character?.motion ?? {};
addMenu('Clip', ['', ...clips.map((clip) => clip.name)], (name) => subject instanceof Character && subject.play(name));
addMenu('Expression', ['', ...expressions.map((face) => face.name)], (name) => subject instanceof Character && subject.setExpression(name));

let lastTime = performance.now();
renderer.setAnimationLoop((time) => {
  if (subject instanceof Character) subject.update(Math.max(time - lastTime, 0) / 1000);
  lastTime = time;
  renderer.render(scene, camera);
});
