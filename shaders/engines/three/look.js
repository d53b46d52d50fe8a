// The viewer's own markup and buttons. A page styles them through `::part()`.

export const MARKUP = `
<style>
  :host { display: grid; grid-template: minmax(0, 1fr) auto / minmax(0, 1fr); aspect-ratio: 1; width: 100%; overflow: hidden;
    container-type: inline-size; font: 13px/1 system-ui, sans-serif; color: var(--ink, CanvasText); background: var(--backdrop, none); }
  :host([transparent]) { color: inherit; background: none; }
  :host([hidden]), [hidden] { display: none !important; }
  #picture { position: relative; touch-action: pan-y; cursor: grab; outline-offset: -3px; user-select: none; -webkit-user-select: none; }
  #picture:active { cursor: grabbing; }
  canvas, img { position: absolute; inset: 0; width: 100%; height: 100%; object-fit: contain; }
  img { pointer-events: none; transition: opacity 0.3s; }
  .live img { opacity: 0; }
  nav { display: flex; flex-wrap: wrap; gap: 0 14px; justify-content: center; align-items: center; min-height: 44px; padding: 0 8px 4px; }
  :host([no-controls]) nav { display: none; }
  fieldset, #tools { display: flex; flex-wrap: wrap; align-items: center; justify-content: center; margin: 0; padding: 0; border: 0; min-width: 0; }
  label { display: flex; align-items: center; gap: 7px; padding: 9px 7px; cursor: pointer; }
  label:not(:has(:checked)) span { opacity: 0.65; }
  input { appearance: none; flex: none; width: 22px; height: 22px; margin: 0; border: 1px solid #8887; border-radius: 50%; cursor: pointer; }
  input:checked { outline: 2px solid currentColor; outline-offset: 2px; color: inherit; }
  input:focus-visible { outline-style: dashed; }
  select, button { height: 40px; padding: 0 8px; border: 0; border-radius: 8px; font: inherit; color: inherit; background: none; cursor: pointer; }
  option { color: CanvasText; background: Canvas; }
  select:hover, button:hover { background: #8883; }
  svg { display: block; width: 18px; height: 18px; fill: none; stroke: currentColor; stroke-width: 1.7; stroke-linecap: round; stroke-linejoin: round; }
  @container (width < 800px) { label span { position: absolute; clip-path: inset(50%); white-space: nowrap; width: 1px; overflow: hidden; } }
  @media (prefers-reduced-motion) { img { transition: none; } }
</style>
<div id="picture" part="picture" role="img" tabindex="0" aria-description="The arrow keys turn it, plus and minus zoom, and Home resets it.">
  <img part="poster" alt="" draggable="false" hidden>
</div>
<nav part="controls"></nav>`;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function made(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {{ label: string, names: string[], colors?: string[], chosen?: string }} menu
 * @param {number} group
 * @param {(name: string) => void} choose
 */
export function menuControl({ label, names, colors, chosen }, group, choose) {
  if (!colors) {
    const options = names.map((name) => new Option(name ? name[0].toUpperCase() + name.slice(1) : label, name, false, name === chosen));
    const list = made('select', { ariaLabel: label, title: label, onchange: () => choose(list.value) }, ...options);
    return list;
  }
  const swatch = (/** @type {string} */ name, /** @type {number} */ index) => {
    const radio = made('input', { type: 'radio', name: `menu-${group}`, value: name, checked: name === chosen, onchange: () => choose(name) });
    radio.style.background = colors[index];
    return made('label', { title: name }, radio, made('span', {}, name));
  };
  return made('fieldset', { ariaLabel: label }, ...names.map(swatch));
}

/**
 * Shows a choice that a script has made, and leaves the focus where it is.
 * @param {HTMLElement} control
 * @param {string} [chosen]
 */
export function showChoice(control, chosen = '') {
  if (control instanceof HTMLSelectElement) control.value = chosen;
  for (const radio of control.querySelectorAll('input')) radio.checked = radio.value === chosen;
}

const ICONS = { Reset: 'M3 3v4h4M3.4 7A6 6 0 1 1 3 10', 'Full screen': 'M2 6V2h4M12 2h4v4M16 12v4h-4M6 16H2v-4' };

/**
 * @param {keyof typeof ICONS} label
 * @param {() => unknown} onclick
 */
export function toolButton(label, onclick) {
  return made('button', { type: 'button', ariaLabel: label, title: label, onclick, innerHTML: `<svg viewBox="0 0 18 18"><path d="${ICONS[label]}"/></svg>` });
}
