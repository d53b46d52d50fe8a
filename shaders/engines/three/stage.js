// What a viewer draws. While anything moves, it rasterises. At rest it gathers samples, which for a piece are traced,
// and fades to their mean. A last pass adds the editor's ground, flare and display.

import * as THREE from 'three';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import data from './data.js';
import { findStars, MOST_STARS } from './flare.js';
import { createObject, loadTextures } from './material.js';
import { drawPass, NO_CAMERA, passOf } from './passes.js';
import { place } from './place.js';
import { jitterOf, Settling } from './settling.js';
import { chooseAll, colorMenu, dispose } from './subject.js';
import { address } from './textures.js';

/** @typedef {import('./orbit.js').Pose & { fov: number, width: number, height: number, isClear: boolean }} Shot */

const MOST_PIXELS = 2_200_000;
/** The samples of a picture at rest, and how many of them it takes to fade in. */
const TRACED = { most: 192, fade: 8 };
const RASTERISED = { most: 32, fade: 4 };
/** Parallel rays start this far behind the eye, as in the editor. */
const ORTHOGRAPHIC_SETBACK = 20;

const COPY = `precision highp float;
uniform highp sampler2D sample_texture;
out vec4 pixel_color;
void main() { pixel_color = min(texelFetch(sample_texture, ivec2(gl_FragCoord.xy), 0), 65000.0); }`;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {() => void} wake Called when there is something new to draw.
 */
export async function openStage(canvas, wake) {
  const renderer = new THREE.WebGLRenderer({ canvas, alpha: true, depth: false });
  try {
    if (!renderer.extensions.has('EXT_color_buffer_float') && !renderer.extensions.has('EXT_color_buffer_half_float')) {
      throw new Error('This browser cannot draw into a floating-point picture.');
    }
    const [subject, { environment }, ground] = await Promise.all([createObject(), loadTextures(), new EXRLoader().loadAsync(address(data.files.ground))]);
    return new Stage(renderer, subject, environment, ground, wake);
  } catch (error) {
    renderer.dispose();
    throw error;
  }
}

export class Stage {
  scene = new THREE.Scene();
  camera = data.editor.orthographic ? new THREE.OrthographicCamera(-1, 1, 1, -1, -100, 100) : new THREE.PerspectiveCamera(30, 1, 0.05, 200);
  /** It is settled once the chosen variant is on the stage. */
  ready = Promise.resolve();
  #moving = new THREE.WebGLRenderTarget(1, 1, { type: THREE.HalfFloatType, samples: 4 });
  /** One sample of a picture at rest. It is shifted within its pixels, so multisampling would blur it twice. */
  #sample = new THREE.WebGLRenderTarget(1, 1, { type: THREE.HalfFloatType });
  /** What the moving picture shows. */
  #shown = '';
  /** @type {import('./data.js').Tracer | undefined} */
  #tracer;
  /** @type {'unasked' | 'loading' | 'answered'} */
  #tracerState = 'unasked';
  /** @type {'unsought' | 'seeking' | 'found' | 'shown'} */
  #stars = 'unsought';
  #renderer;
  #subject;
  #settling;
  #uniforms;
  #finish;
  #copy;
  #wake;

  /**
   * @param {THREE.WebGLRenderer} renderer
   * @param {import('./data.js').Subject} subject
   * @param {THREE.Texture | undefined} environment
   * @param {THREE.Texture} ground
   * @param {() => void} wake
   */
  constructor(renderer, subject, environment, ground, wake) {
    this.#renderer = Object.assign(renderer, { autoClear: false });
    // Until its first render, three.js would clear to opaque black.
    renderer.setClearColor(0, 0);
    this.#wake = wake;
    this.#settling = new Settling(renderer);
    this.#uniforms = {
      lens: { value: new THREE.Matrix4() },
      picture_size: { value: new THREE.Vector2() },
      ground_texture: { value: ground },
      environment_texture: { value: environment ?? null },
      moving_texture: { value: this.#moving.texture },
      sample_texture: { value: this.#sample.texture },
      settled_texture: { value: this.#settling.target.texture },
      settled_share: { value: 0 },
      star_rows: { value: new Float32Array(8 * MOST_STARS) },
      is_clear: { value: false },
      has_own_shadow: { value: Boolean(subject.update) },
    };
    this.#finish = passOf(data.finish, this.#uniforms);
    this.#copy = passOf(COPY, this.#uniforms);
    this.#subject = this.#take(subject);

    const recolor = (/** @type {string} */ name) => {
      this.ready = this.ready.then(async () => {
        const other = await createObject(name);
        dispose(this.#subject);
        this.#subject = this.#take(other);
        this.menus.forEach((menu) => menu.label === 'Variant' || !menu.chosen || menu.choose(menu.chosen));
        this.#changed();
      });
    };
    const own = (subject.menus ?? []).map((menu, index) => ({ ...menu, choose: (/** @type {string} */ name) => (this.#subject.menus?.[index].choose(name), this.#changed()) }));
    /** @type {import('./data.js').Menu[]} */
    this.menus = [colorMenu(recolor), ...own].filter(({ names }) => names.length > 1);
  }

  /** @param {import('./data.js').Subject} subject */
  #take(subject) {
    if (subject.needsPlacing) place(subject, data.placement);
    // The last pass draws a shadow that stays still.
    if (subject.shadow && !subject.update) subject.shadow.visible = false;
    this.scene.clear().add(subject);
    return subject;
  }

  #changed() {
    this.#shown = '';
    this.#wake();
  }

  /**
   * @param {number} index
   * @param {string} name
   */
  choose(index, name) {
    this.menus[index].choose((this.menus[index].chosen = name));
  }

  /**
   * Returns the names that no menu has.
   * @param {string} variant
   */
  chooseAll(variant) {
    return chooseAll(this.menus, variant);
  }

  get samples() {
    return this.#settling.samples;
  }

  /**
   * Returns whether there is more to draw.
   * @param {Shot} shot
   * @param {number} seconds Since the last call.
   */
  draw(shot, seconds) {
    const isPlaying = seconds > 0 && this.#subject.isPlaying === true;
    if (isPlaying) this.#subject.update?.(seconds);
    const key = JSON.stringify([shot, devicePixelRatio]);
    if (key === this.#shown && !isPlaying) return this.#settle();
    this.#shown = key;
    this.#aim(shot);
    this.#settling.restart();
    this.#stars = 'unsought';
    this.#uniforms.star_rows.value.fill(0);
    this.#rasterise(this.#moving);
    this.#present(0);
    return true;
  }

  /** @param {Shot} shot */
  #aim({ turn, tilt, distance, x, y, z, fov, width, height, isClear }) {
    const ratio = Math.min(devicePixelRatio, 2, Math.sqrt(MOST_PIXELS / (width * height)));
    const size = new THREE.Vector2(width, height).multiplyScalar(ratio).ceil();
    if (!size.equals(this.#uniforms.picture_size.value)) {
      this.#uniforms.picture_size.value = size;
      this.#renderer.setSize(size.x, size.y, false);
      for (const target of [this.#moving, this.#sample, this.#settling.target]) target.setSize(size.x, size.y);
    }
    this.#uniforms.is_clear.value = isClear;

    const { camera } = this;
    const aspect = width / height;
    // A narrow box shows more above and below, so that the subject keeps its whole width.
    let half = Math.tan(THREE.MathUtils.degToRad(fov / 2)) * Math.max(1, data.editor.width / aspect);
    camera.position.setFromSphericalCoords(distance, Math.PI / 2 - tilt, turn).add({ x, y, z });
    camera.lookAt(x, y, z);
    camera.updateMatrixWorld();
    const [right, up, back] = [0, 1, 2].map((column) => new THREE.Vector3().setFromMatrixColumn(camera.matrixWorld, column));
    const eye = camera.position.clone();
    if (camera instanceof THREE.OrthographicCamera) {
      half *= distance;
      eye.addScaledVector(back, ORTHOGRAPHIC_SETBACK);
      Object.assign(camera, { left: -half * aspect, right: half * aspect, top: half, bottom: -half });
    } else {
      Object.assign(camera, { aspect, fov: THREE.MathUtils.radToDeg(2 * Math.atan(half)), near: distance / 50, far: distance + 100 });
    }
    camera.updateProjectionMatrix();
    this.#uniforms.lens.value.fromArray([...eye, Number(data.editor.orthographic), ...right, half, ...up, 0, ...back.negate(), 0]);
  }

  /** @param {THREE.WebGLRenderTarget} target */
  #rasterise(target) {
    this.#renderer.setRenderTarget(target);
    this.#renderer.state.buffers.depth.setMask(true);
    this.#renderer.clear();
    this.#renderer.render(this.scene, this.camera);
  }

  /** @param {number} settledShare */
  #present(settledShare) {
    this.#uniforms.settled_share.value = settledShare;
    drawPass(this.#renderer, this.#finish, null);
  }

  /** @param {number} index */
  #shiftedSample(index) {
    const { camera } = this;
    const [x, y] = jitterOf(index);
    const plain = camera.projectionMatrix.clone();
    camera.projectionMatrix.premultiply(new THREE.Matrix4().makeTranslation((2 * x - 1) / this.#moving.width, (2 * y - 1) / this.#moving.height, 0));
    this.#rasterise(this.#sample);
    camera.projectionMatrix.copy(plain);
    return this.#copy;
  }

  async #loadTracer() {
    this.#tracerState = 'loading';
    try {
      const tracer = await this.#subject.createTracer?.(this.#uniforms, this.#renderer.capabilities.maxTextureSize);
      if (tracer) await this.#renderer.compileAsync(tracer.pass, NO_CAMERA);
      this.#tracer = tracer;
    } catch (error) {
      // The moving picture is still a good one.
      console.warn('Glisten cannot trace here:', error);
    }
    this.#tracerState = 'answered';
    this.#wake();
  }

  /** Returns whether there is more to draw. */
  #settle() {
    if (this.#subject.createTracer && this.#tracerState !== 'answered') {
      if (this.#tracerState === 'unasked') this.#loadTracer();
      return true;
    }
    const [settling, tracer] = [this.#settling, this.#tracer];
    const { most, fade } = tracer ? TRACED : RASTERISED;
    const share = () => THREE.MathUtils.smoothstep(settling.samples, 0, fade);
    if (!settling.isFree()) return true;
    if (!settling.isDone(most)) {
      const before = settling.samples;
      settling.advance((index) => tracer?.passFor(index, jitterOf(index)) ?? this.#shiftedSample(index), most, Boolean(tracer));
      if (settling.samples > before) this.#present(share());
      return true;
    }

    const hasFlare = data.editor.flareThreshold !== null && settling.samples > 0 && this.#renderer.extensions.has('EXT_color_buffer_float');
    if (hasFlare && this.#stars === 'unsought') {
      const shown = this.#shown;
      this.#stars = 'seeking';
      findStars(this.#renderer, settling.target).then(
        (rows) => {
          if (this.#shown !== shown || this.#stars !== 'seeking') return;
          this.#uniforms.star_rows.value.set(rows);
          this.#stars = 'found';
        },
        () => (this.#stars = 'shown'),
      );
    } else if (this.#stars === 'found') {
      this.#stars = 'shown';
      this.#present(share());
    }
    return this.#stars === 'seeking';
  }

  dispose() {
    dispose(this.#subject);
    this.#renderer.dispose();
    // A page may hold only a few contexts, and the browser is slow to take one back.
    if (!this.#renderer.getContext().isContextLost()) this.#renderer.forceContextLoss();
  }
}
