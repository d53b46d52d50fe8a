// What the viewer and the React component both do with a subject.

import data from './data.js';

/** @typedef {import('./data.js').Menu} Menu */

/**
 * The colour variants. Each is a subject of its own, which `choose` has to make.
 * @param {(name: string) => unknown} choose
 * @returns {Menu}
 */
export function colorMenu(choose) {
  const names = data.materials.map(({ name }) => name);
  return { label: 'Variant', names, chosen: names[0], choose };
}

/**
 * Takes one name from each menu that `variant` has one for, as in "Rose gold, Ruby". Returns what is left of it.
 * @param {Menu[]} menus
 * @param {string} variant
 */
export function chooseAll(menus, variant) {
  // A name may hold a comma itself, so the list is searched and not split.
  const listed = (/** @type {string} */ text) => `,${text.toLowerCase().replace(/\s*,\s*/g, ',').trim()},`;
  let left = listed(variant);
  for (const menu of menus) {
    const found = menu.names.filter((name) => name && left.includes(listed(name)));
    const [name] = found.sort((a, b) => left.indexOf(listed(a)) - left.indexOf(listed(b)) || b.length - a.length);
    if (name === undefined) continue;
    left = left.replace(listed(name), ',');
    if (menu.chosen !== name) menu.choose((menu.chosen = name));
  }
  return left.replace(/^,+|,+$/g, '');
}

/**
 * Frees what the GPU holds of it. Textures stay, since every subject of this export shares them.
 * @param {import('three').Object3D} subject
 */
export function dispose(subject) {
  subject.traverse((part) => {
    const { geometry, material } = /** @type {Partial<import('three').Mesh<any, import('three').Material>>} */ (part);
    geometry?.dispose();
    material?.dispose();
  });
}
