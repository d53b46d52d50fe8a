// Offers this export to <glisten-viewer>. Nothing more is fetched until a viewer comes into sight.

import about from './about.js';
import { GlistenViewer } from './element.js';

/** A page with no import map and no bundler gets three.js from where index.html does. */
function findThree() {
  try {
    // The name is not spelled out, so that a bundler leaves this line alone.
    import.meta.resolve(Object.keys(about.imports)[0]);
  } catch {
    const textContent = JSON.stringify({ imports: about.imports });
    document.head.append(Object.assign(document.createElement('script'), { type: 'importmap', textContent }));
  }
}

// A server that renders the page first has no elements to define.
if (globalThis.customElements) {
  if (!customElements.get('glisten-viewer')) customElements.define('glisten-viewer', GlistenViewer);
  const open = () => (findThree(), import('./stage.js'));
  /** @type {typeof GlistenViewer} */ (customElements.get('glisten-viewer')).offer({ ...about, open });
}
