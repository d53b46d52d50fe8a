// A ray-marched character with its shadow, expressions and clips.

import * as THREE from 'three';
import data from './data.js';
import { place } from './place.js';
import { address } from './textures.js';

/**
 * @typedef {object} Frame
 * @property {import('./data.js').Placement} body
 * @property {number[]} pose Four, eight or twelve numbers a shape.
 * @property {number[]} picks The left eye's, right eye's and mouth's cells, counted from 1. Zeros leave them to the material.
 * @property {number[]} shadow Its x, y and z, its width and its opacity.
 */
/** @typedef {{ name: string, seconds: number, looped: boolean, frames: Frame[] }} Clip */
/** @typedef {{ rest: Frame, clips: Clip[], expressions: { name: string, picks: number[] }[], playing: string }} Motion */

/** @type {Promise<[Motion, THREE.Texture]> | undefined} */
let loading;

/** @param {import('./data.js').Tuned} material */
export async function build(material) {
  loading ??= Promise.all([
    fetch(address(data.files.motion)).then((response) => response.json()),
    new THREE.TextureLoader().loadAsync(address(data.files.shadow_image)),
  ]);
  return new Character(material, ...(await loading));
}

export class Character extends THREE.Group {
  /** @type {Clip | undefined} */
  #clip;
  /** @type {number[] | undefined} */
  #picks;
  #time = 0;

  /**
   * @param {import('./data.js').Tuned} material
   * @param {Motion} motion
   * @param {THREE.Texture} map The shadow's image.
   */
  constructor(material, motion, map) {
    super();
    this.motion = motion;
    this.body = new THREE.Mesh(new THREE.BoxGeometry(...data.own.box), material);
    material.uniforms.pose_rows = { value: [] };
    const color = new THREE.Color().fromArray(data.own.shadow_color);
    const decal = new THREE.MeshBasicMaterial({ map, color, transparent: true, depthWrite: false, toneMapped: false });
    Object.assign(decal, { polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -1 });
    this.shadow = new THREE.Mesh(new THREE.PlaneGeometry().rotateX(-Math.PI / 2), decal);
    const stance = new THREE.Group().add(this.body);
    place(stance, data.placement);
    this.add(stance, this.shadow);
    this.play(motion.playing);
  }

  get menus() {
    /** @param {{ name: string }[]} list */
    const names = (list) => ['', ...list.map(({ name }) => name)];
    return [
      { label: 'Clip', names: names(this.motion.clips), chosen: this.#clip?.name, choose: this.play.bind(this) },
      { label: 'Expression', names: names(this.motion.expressions), choose: this.setExpression.bind(this) },
    ];
  }

  get isPlaying() {
    return this.#clip !== undefined && (this.#clip.looped || this.#time < this.#clip.seconds);
  }

  /**
   * Starts a clip. An unknown name gives the rest pose.
   * @param {string} name
   */
  play(name) {
    this.#clip = this.motion.clips.find((clip) => clip.name === name);
    this.#time = 0;
    this.update(0);
  }

  /**
   * Holds an expression, whatever the clip shows. An unknown name gives the face back to the clip.
   * @param {string} name
   */
  setExpression(name) {
    this.#picks = this.motion.expressions.find((expression) => expression.name === name)?.picks;
    this.update(0);
  }

  /**
   * Call it each frame.
   * @param {number} seconds
   */
  update(seconds) {
    this.#time += seconds;
    const { frames, seconds: length, looped } = this.#clip ?? { frames: [this.motion.rest], seconds: 1, looped: false };
    const at = (looped ? (this.#time / length) % 1 : Math.min(this.#time / length, 1)) * (frames.length - 1);
    const from = frames[Math.floor(at)];
    const to = frames[Math.ceil(at)];
    /** @param {keyof Frame} part */
    const blend = (part) => from[part].map((value, index) => THREE.MathUtils.lerp(value, to[part][index], at % 1));

    place(this.body, blend('body'));
    this.body.material.uniforms.pose_rows.value = [...blend('pose'), ...(this.#picks ?? from.picks), 0];
    const [x, y, z, width, opacity] = blend('shadow');
    this.shadow.position.set(x, y, z);
    this.shadow.scale.setScalar(width);
    this.shadow.material.opacity = opacity;
  }
}
