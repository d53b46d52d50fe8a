/**
 * @param {import('three').Object3D} object
 * @param {import('./data.js').Placement} placement
 */
export function place(object, placement) {
  object.position.fromArray(placement, 0);
  object.quaternion.fromArray(placement, 3).normalize();
  object.scale.fromArray(placement, 7);
}
