// The shape of the `data.js` that an export writes.

import type { BufferGeometry, IUniform, Material, Mesh, Object3D, RawShaderMaterial } from 'three';

/** Position, quaternion and scale. */
export type Placement = number[];

export type View = { name: string; eye: number[]; target: number[]; fov: number };

export type Uniforms = Record<string, IUniform>;

/** What `createMaterial` gives. `withValues` makes another that shares all its other uniforms. */
export type Tuned = Material & { uniforms: Uniforms; withValues(values: Record<string, unknown>): Tuned };

type Pass = Mesh<BufferGeometry, RawShaderMaterial>;
export type Tracer = { pass: Pass; passFor(sample: number, jitter: number[]): Pass };

/** With `colors`, which are CSS, the viewer shows swatches. */
export type Menu = { label: string; names: string[]; colors?: string[]; chosen?: string; choose(name: string): unknown };

/** What `createObject` gives. */
export type Subject = Object3D & {
  /** Call it each frame, where there is one. */
  update?(seconds: number): void;
  /** Whether `update` would change anything. */
  isPlaying?: boolean;
  shadow?: Object3D;
  /** For the viewer's picture at rest. */
  createTracer?(viewer: Uniforms, mostTextureSide: number): Promise<Tracer>;
  /** The choices that the viewer offers. */
  menus?: Menu[];
  /** Whether it comes at its own scale and pivot, and not where the editor shows it. */
  needsPlacing?: boolean;
};

declare const data: {
  name: string;
  notes: string;
  /** Both stages. The first is compiled with VERTEX_STAGE defined. */
  shader: string;
  toneMapping: string;
  /** The viewer's last pass. */
  finish: string;
  materials: { name: string; uniforms: Record<string, number[]> }[];
  maps: { name: string; files: string[]; is_8bit: boolean; log_code: { knee: number; step: number } | null; has_mips: boolean }[];
  images: { name: string; files: string[]; is_srgb: boolean; repeats: boolean }[];
  grids: { name: string; files: string[] }[];
  /** The other files, by what they hold. */
  files: Record<string, string>;
  drawing: { has_back_pass: boolean; draws_far_side: boolean; writes_depth: boolean };
  sceneLight: boolean;
  sceneProbe: boolean;
  /** Where the editor shows the subject. */
  placement: Placement;
  /** What only this material's object.js reads. */
  own: Record<string, number[]>;
  /** `width` is that which the subject needs, where the first view's height is 1. */
  editor: { orthographic: boolean; exposure: number; width: number; flareThreshold: number | null };
};
export default data;

/** Each file's address, written out so that a bundler finds it. */
export const addresses: Record<string, string>;
