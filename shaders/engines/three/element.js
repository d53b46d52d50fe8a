// <glisten-viewer>. It shows a poster, opens an export's stage once it is in sight, and draws only while something changes.

import { MARKUP, made, menuControl, showChoice, toolButton } from './look.js';
import { listen, Orbit } from './orbit.js';

/** @typedef {typeof import('./about.js').default & { open(): Promise<typeof import('./stage.js')> }} Export */

/** In radians a second. */
const AUTO_TURN = 0.45;

/** A server has no HTMLElement. */
const Base = globalThis.HTMLElement ?? Object;

export class GlistenViewer extends Base {
  static observedAttributes = ['subject', 'variant', 'view', 'auto-rotate', 'poster', 'alt', 'min-zoom', 'max-zoom', 'transparent', 'loading'];

  /** @type {Export[]} */
  static #exports = [];
  /** @type {Set<GlistenViewer>} */
  static #connected = new Set();

  /**
   * Each export's viewer.js calls it.
   * @param {Export} offered
   */
  static offer(offered) {
    GlistenViewer.#exports.push(offered);
    GlistenViewer.#connected.forEach((viewer) => viewer.#follow());
  }

  #root = this.attachShadow({ mode: 'open' });
  #picture;
  #poster;
  #nav;
  /** @type {Export | undefined} */
  #export;
  /** @type {import('./stage.js').Stage | undefined} */
  #stage;
  /** @type {Orbit | undefined} */
  #orbit;
  /**
   * It stands for one opening of a stage, so that one which has been overtaken can tell.
   * @type {object | undefined}
   */
  #opening;
  /** @type {HTMLElement[]} */
  #controls = [];
  #isInSight = false;
  #wasTouched = false;
  #frame = 0;
  #lastTime = 0;
  #sight = new IntersectionObserver((entries) => {
    this.#isInSight = entries.at(-1)?.isIntersecting ?? false;
    this.#follow();
  });
  #resizing = new ResizeObserver(() => this.#wake());
  #reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

  constructor() {
    super();
    this.#root.innerHTML = MARKUP;
    this.#picture = /** @type {HTMLElement} */ (this.#root.querySelector('#picture'));
    this.#poster = /** @type {HTMLImageElement} */ (this.#root.querySelector('img'));
    this.#nav = /** @type {HTMLElement} */ (this.#root.querySelector('nav'));
    const steer = (/** @type {(orbit: Orbit) => unknown} */ move) => {
      if (this.#orbit) move(this.#orbit);
      this.#wasTouched = true;
      this.#wake();
    };
    listen(this.#picture, steer, () => this.reset());
  }

  connectedCallback() {
    GlistenViewer.#connected.add(this);
    this.#sight.observe(this);
    this.#resizing.observe(this.#picture);
    // A framework may have set these before the element was defined, and so hidden their setters.
    for (const name of ['variant', 'view', 'autoRotate']) {
      const own = Object.getOwnPropertyDescriptor(this, name);
      if (own && Reflect.deleteProperty(this, name)) Reflect.set(this, name, own.value);
    }
    this.#follow();
  }

  disconnectedCallback() {
    GlistenViewer.#connected.delete(this);
    this.#sight.disconnect();
    this.#resizing.disconnect();
    this.#close();
  }

  /**
   * @param {string} name
   * @param {string | null} old
   * @param {string | null} value
   */
  attributeChangedCallback(name, old, value) {
    if (name === 'variant' && this.#stage) this.#showVariant();
    else if (name === 'view' && this.#stage) this.#showView();
    else if (old !== value && this.isConnected) this.#follow();
    if (name === 'auto-rotate') this.#wasTouched = false;
  }

  get loaded() {
    return this.#picture.classList.contains('live');
  }

  /** One name from each of `variants`, with commas between. */
  get variant() {
    return this.#stage?.menus.flatMap(({ chosen }) => chosen || []).join(', ') ?? this.getAttribute('variant') ?? '';
  }

  set variant(names) {
    this.setAttribute('variant', names);
  }

  get variants() {
    return (this.#stage?.menus ?? []).map(({ label, names }) => ({ label, names: names.filter(Boolean) }));
  }

  get view() {
    return this.getAttribute('view') ?? this.views[0] ?? '';
  }

  set view(name) {
    this.setAttribute('view', name);
  }

  get views() {
    return this.#export?.views.map(({ name }) => name) ?? [];
  }

  get autoRotate() {
    return this.hasAttribute('auto-rotate');
  }

  set autoRotate(turns) {
    this.toggleAttribute('auto-rotate', turns);
  }

  get zoom() {
    return this.#orbit?.zoom ?? 1;
  }

  set zoom(factor) {
    if (this.#orbit) this.#orbit.zoom = factor;
    this.#wake();
  }

  /** Goes back to the named view. */
  reset() {
    this.#wasTouched = false;
    this.#orbit?.goTo(this.#namedView());
    this.#wake();
  }

  #namedView() {
    const views = this.#export?.views ?? [];
    return views.find(({ name }) => name.toLowerCase() === this.view.toLowerCase()) ?? views[0];
  }

  /** Brings everything up to date with the attributes. */
  #follow() {
    const [subject, poster] = [this.getAttribute('subject'), this.getAttribute('poster')];
    const wanted = GlistenViewer.#exports.find(({ name }) => subject === null || name === subject);
    if (wanted !== this.#export) this.#close();
    this.#export = wanted;
    this.#picture.ariaLabel = this.getAttribute('alt') ?? wanted?.title ?? '';
    this.#poster.hidden = !(poster ?? wanted);
    const source = poster ?? wanted?.poster;
    if (source && this.#poster.getAttribute('src') !== source) Object.assign(this.#poster, { loading: 'lazy', src: source });
    if (!wanted) return;
    this.style.setProperty('--backdrop', wanted.backdrop);
    this.style.setProperty('--ink', wanted.ink);
    if (!this.#opening && (this.#isInSight || this.getAttribute('loading') === 'eager')) this.#open(wanted);
    this.#wake();
  }

  /** @param {Export} offered */
  async #open(offered) {
    const opening = (this.#opening = {});
    try {
      const canvas = made('canvas', {});
      const stage = await (await offered.open()).openStage(canvas, () => this.#wake());
      if (this.#opening !== opening) return stage.dispose();
      canvas.addEventListener('webglcontextlost', () => this.#stage === stage && this.#fail(new Error('The browser has taken the GPU away.')));
      this.#picture.prepend(canvas);
      this.#stage = stage;
      this.#orbit = new Orbit(this.#namedView());
      if (offered.hasGround) this.#orbit.leastTilt = 0;
      this.#addControls(stage);
      await this.#showVariant();
      this.#wake();
    } catch (error) {
      if (this.#opening === opening) this.#fail(error);
    }
  }

  #close() {
    const stage = this.#stage;
    cancelAnimationFrame(this.#frame);
    this.#stage = this.#orbit = this.#opening = undefined;
    this.#frame = 0;
    stage?.dispose();
    this.#picture.classList.remove('live');
    this.#picture.querySelector('canvas')?.remove();
    this.#nav.replaceChildren();
  }

  /**
   * The poster shows, and stays until the element is put on the page again.
   * @param {unknown} error
   */
  #fail(error) {
    this.#close();
    this.#opening = {};
    this.#tell('error', { error });
  }

  /**
   * @param {string} type
   * @param {object} [detail]
   */
  #tell(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  /** @param {import('./stage.js').Stage} stage */
  #addControls(stage) {
    const control = (/** @type {import('./data.js').Menu} */ menu, /** @type {number} */ index) =>
      menuControl(menu, index, (name) => {
        stage.choose(index, name);
        this.setAttribute('variant', this.variant);
        this.#tellChange();
      });
    const views = menuControl({ label: 'View', names: this.views, chosen: this.#namedView().name }, 0, (name) => (this.view = name));
    const enlarge = () => (document.fullscreenElement ? document.exitFullscreen() : this.requestFullscreen());
    const tools = [views, toolButton('Reset', () => this.reset()), ...(document.fullscreenEnabled ? [toolButton('Full screen', enlarge)] : [])];
    this.#controls = [...stage.menus.map(control), views];
    this.#nav.replaceChildren(...this.#controls.slice(0, -1), made('div', { id: 'tools' }, ...tools));
  }

  async #showVariant() {
    const stage = /** @type {import('./stage.js').Stage} */ (this.#stage);
    const before = this.variant;
    const unknown = stage.chooseAll(this.getAttribute('variant') ?? '');
    stage.menus.forEach(({ chosen }, index) => showChoice(this.#controls[index], chosen));
    if (unknown) this.#tell('error', { error: new Error(`There is no variant "${unknown}"; there are: ${this.variants.flatMap(({ names }) => names).join(', ')}`) });
    if (this.variant !== before) this.#tellChange();
    await stage.ready;
  }

  #showView() {
    const { name } = this.#namedView();
    if (name.toLowerCase() !== this.view.toLowerCase()) this.#tell('error', { error: new Error(`There is no view "${this.view}"; there are: ${this.views.join(', ')}`) });
    showChoice(this.#controls[this.#controls.length - 1], name);
    this.reset();
    this.#wasTouched = true;
    this.#tellChange();
  }

  #tellChange() {
    if (this.loaded) this.#tell('change', { variant: this.variant, view: this.view });
  }

  #wake() {
    if (this.#frame || !this.#stage || !this.#isInSight) return;
    this.#lastTime = performance.now();
    this.#frame = requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const [stage, orbit, now] = [this.#stage, this.#orbit, performance.now()];
    const { clientWidth: width, clientHeight: height } = this.#picture;
    this.#frame = 0;
    if (!stage || !orbit || !this.#isInSight || width * height === 0) return;
    const isCalm = this.#reducedMotion.matches;
    const seconds = isCalm ? 0 : Math.min((now - this.#lastTime) / 1000, 0.25);
    this.#lastTime = now;
    const isTurning = this.autoRotate && !this.#wasTouched && !isCalm;
    if (isTurning) orbit.turnBy(-AUTO_TURN * seconds, 0);
    orbit.zoomLimits = [Number(this.getAttribute('min-zoom')) || 0.6, Number(this.getAttribute('max-zoom')) || 3];
    const isMoving = orbit.follow(isCalm ? Infinity : seconds) || isTurning;
    try {
      const shot = { ...orbit.pose, fov: this.#namedView().fov, width, height, isClear: this.hasAttribute('transparent') };
      const isBusy = stage.draw(shot, seconds);
      if (isMoving || isBusy) this.#frame = requestAnimationFrame(() => this.#draw());
      if (!this.loaded) {
        this.#picture.classList.add('live');
        this.#tell('load');
      }
      if (!isMoving && !isBusy) this.#tell('rest', { samples: stage.samples });
    } catch (error) {
      this.#fail(error);
    }
  }
}
