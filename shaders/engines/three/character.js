// A ray-marched character with its shadow, expressions and clips.

import * as THREE from 'three';

/** @import { Clip, Frame, Motion, Placement } from './data.js' */

/**
 * @param {THREE.Object3D} object
 * @param {Placement} placement
 */
export function place(object, placement) {
  object.position.fromArray(placement, 0);
  object.quaternion.fromArray(placement, 3).normalize();
  object.scale.fromArray(placement, 7);
}

export class Character extends THREE.Group {
  /** @type {Clip | undefined} */
  #clip;
  /** @type {number[] | undefined} */
  #picks;
  #time = 0;

  /**
   * @param {THREE.ShaderMaterial} material
   * @param {{ box: number[], shadowColor: number[], motion: Motion }} character
   * @param {Placement} placement
   */
  constructor(material, { box, shadowColor, motion }, placement) {
    super();
    this.motion = motion;
    this.body = new THREE.Mesh(new THREE.BoxGeometry(...box), material);
    const map = material.uniforms.shadow_image_texture?.value ?? null;
    const color = new THREE.Color().fromArray(shadowColor);
    const decal = new THREE.MeshBasicMaterial({ map, color, transparent: true, depthWrite: false, toneMapped: false });
    Object.assign(decal, { polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -1 });
    this.shadow = new THREE.Mesh(new THREE.PlaneGeometry().rotateX(-Math.PI / 2), decal);
    const stance = new THREE.Group().add(this.body);
    place(stance, placement);
    this.add(stance, this.shadow);
    this.play(motion.playing);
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
    const [from, to] = [frames[Math.floor(at)], frames[Math.ceil(at)]];
    /** @param {keyof Frame} part */
    const blend = (part) => from[part].map((value, index) => THREE.MathUtils.lerp(value, to[part][index], at % 1));

    const { uniforms } = this.body.material;
    place(this.body, blend('body'));
    uniforms.pose.value = blend('pose');
    [uniforms.eyes_left.value, uniforms.eyes_right.value, uniforms.mouth_index.value] = this.#picks ?? from.picks;
    const [x, y, z, width, opacity] = blend('shadow');
    this.shadow.position.set(x, y, z);
    this.shadow.scale.setScalar(width);
    this.shadow.material.opacity = opacity;
  }
}
