// The shape of the `data.js` that an export writes.

/** Position, quaternion and scale. */
export type Placement = number[];

export interface Frame {
  body: Placement;
  /** Four numbers a shape. */
  pose: number[];
  /** The left eye's, right eye's and mouth's cells. */
  picks: number[];
  /** Its x, y and z, its width and its opacity. */
  shadow: number[];
}

export interface Clip {
  name: string;
  seconds: number;
  looped: boolean;
  frames: Frame[];
}

export interface Motion {
  rest: Frame;
  clips: Clip[];
  expressions: { name: string; picks: number[] }[];
  playing: string;
}

declare const data: {
  name: string;
  notes: string;
  shading: 'cubemap' | 'traced' | 'character';
  vertexShader: string;
  fragmentShader: string;
  toneMapping: string;
  materials: { name: string; uniforms: Record<string, number[]> }[];
  maps: { name: string; files: string[]; is_8bit: boolean }[];
  images: { name: string; files: string[]; is_data: boolean }[];
  mesh: string;
  twoPasses: boolean;
  sceneLight: boolean;
  sceneProbe: boolean;
  placement: Placement;
  character: { box: number[]; shadowColor: number[]; motion: Motion } | null;
  editor: { eye: number[]; target: number[]; fov: number; orthographic: boolean; exposure: number; background: number[] | null };
};
export default data;
