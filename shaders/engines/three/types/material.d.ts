import type { Texture, WebGLRenderer } from 'three';
import type { Subject, Tuned } from './data.js';

/** The names that `createMaterial` and `createObject` take. The first is the preset's own. */
export const variants: string[];
/** The material alone. README.txt says which meshes it suits. */
export function createMaterial(variant?: string): Promise<Tuned>;
/** The material on what it is drawn on, ready to add to a scene. */
export function createObject(variant?: string): Promise<Subject>;
/** The textures by name. Every material shares them. */
export function loadTextures(): Promise<Record<string, Texture>>;
/** Gives the renderer the editor's exposure and tone map. */
export function useEditorDisplay(renderer: WebGLRenderer): void;
