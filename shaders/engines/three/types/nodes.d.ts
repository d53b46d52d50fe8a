import type { WebGPURenderer } from 'three/webgpu';

export { createMaterial, createObject, loadTextures, variants } from './material.js';
/** Gives the renderer the editor's exposure and tone map. */
export function useEditorDisplay(renderer: WebGPURenderer): void;
