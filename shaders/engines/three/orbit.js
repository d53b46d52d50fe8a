// Where the viewer's camera is, and how the pointer and the keys move it. It knows nothing of three.js.

/** @typedef {{ turn: number, tilt: number, distance: number, x: number, y: number, z: number }} Pose */

/** Dragging across the picture's height turns by this many radians. */
const DRAG_TURN = 3.5;
const KEY_TURN = Math.PI / 12;
const KEY_ZOOM = 1.15;
/** Just short of the pole, where the camera's up would flip. */
const STEEPEST = 1.5705;
/** The camera goes about two thirds of the way to its goal in this many seconds. */
const LAG = 0.07;

/** @param {import('./data.js').View} view */
function poseOf({ eye, target: [x, y, z] }) {
  const [across, up, toward] = [eye[0] - x, eye[1] - y, eye[2] - z];
  const tilt = Math.min(Math.atan2(up, Math.hypot(across, toward)), STEEPEST);
  return { turn: Math.atan2(across, toward), tilt, distance: Math.hypot(across, up, toward), x, y, z };
}

export class Orbit {
  /** The least and the most magnification, against that of the named view. */
  zoomLimits = [0.6, 3];
  /** The lowest that the camera may go, in radians. */
  leastTilt = -STEEPEST;

  /** @param {import('./data.js').View} view */
  constructor(view) {
    this.home = poseOf(view);
    this.goal = { ...this.home };
    this.pose = { ...this.home };
  }

  /** @param {import('./data.js').View} view */
  goTo(view) {
    this.home = poseOf(view);
    const turns = Math.round((this.pose.turn - this.home.turn) / (2 * Math.PI));
    this.goal = { ...this.home, turn: this.home.turn + 2 * Math.PI * turns };
  }

  /**
   * @param {number} turn
   * @param {number} tilt
   */
  turnBy(turn, tilt) {
    this.goal.turn += turn;
    this.goal.tilt = Math.max(Math.min(this.leastTilt, this.home.tilt), Math.min(this.goal.tilt + tilt, STEEPEST));
  }

  get zoom() {
    return this.home.distance / this.goal.distance;
  }

  set zoom(wanted) {
    this.goal.distance = this.home.distance / Math.max(this.zoomLimits[0], Math.min(wanted, this.zoomLimits[1]));
  }

  /**
   * Moves toward the goal, and returns whether it has moved.
   * @param {number} seconds
   */
  follow(seconds) {
    const keys = /** @type {(keyof Pose)[]} */ (Object.keys(this.goal));
    const gap = Math.max(...keys.map((key) => Math.abs(this.goal[key] - this.pose[key])));
    const kept = gap < 2e-3 ? 0 : Math.exp(-seconds / LAG);
    for (const key of keys) this.pose[key] = this.goal[key] + kept * (this.pose[key] - this.goal[key]);
    return gap > 0;
  }
}

/**
 * The page keeps its scrolling: a finger that starts upward or downward scrolls it, and so does the wheel until the
 * picture has been clicked.
 * @param {HTMLElement} area
 * @param {(move: (orbit: Orbit) => unknown) => void} steer
 * @param {() => void} reset
 */
export function listen(area, steer, reset) {
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  area.onpointerdown = (event) => {
    if (event.button !== 0) return;
    pointers.set(event.pointerId, event);
    area.setPointerCapture(event.pointerId);
  };
  area.onpointerup = area.onpointercancel = (event) => pointers.delete(event.pointerId);
  area.onpointermove = (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    const gapTo = (/** @type {PointerEvent} */ at) => Math.hypot(at.clientX - (other?.clientX ?? 0), at.clientY - (other?.clientY ?? 0)) + 1;
    const scale = DRAG_TURN / area.clientHeight;
    if (other) steer((orbit) => (orbit.zoom *= gapTo(event) / gapTo(before)));
    else steer((orbit) => orbit.turnBy((before.clientX - event.clientX) * scale, (event.clientY - before.clientY) * scale));
  };
  area.ondblclick = reset;
  area.onwheel = (event) => {
    if (!event.ctrlKey && !area.matches(':focus')) return;
    event.preventDefault();
    steer((orbit) => (orbit.zoom *= KEY_ZOOM ** -Math.max(-1, Math.min(event.deltaY / 50, 1))));
  };
  area.onpointerleave = () => area.matches(':focus-visible') || area.blur();

  /** @type {Record<string, (orbit: Orbit) => unknown>} */
  const keys = {
    ArrowLeft: (orbit) => orbit.turnBy(KEY_TURN, 0),
    ArrowRight: (orbit) => orbit.turnBy(-KEY_TURN, 0),
    ArrowUp: (orbit) => orbit.turnBy(0, -KEY_TURN),
    ArrowDown: (orbit) => orbit.turnBy(0, KEY_TURN),
    '+': (orbit) => (orbit.zoom *= KEY_ZOOM),
    '=': (orbit) => (orbit.zoom *= KEY_ZOOM),
    '-': (orbit) => (orbit.zoom /= KEY_ZOOM),
  };
  area.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !(event.key === 'Home' || event.key in keys)) return;
    event.preventDefault();
    if (event.key === 'Home') reset();
    else steer(keys[event.key]);
  };
}
