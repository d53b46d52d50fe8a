// The shape of `nodes-data.js`.

declare const cores: {
  wgsl: string;
  glsl: string;
  toneMapWgsl: string;
  toneMapGlsl: string;
  /** What `make_params` takes, and the textures that the core reads. */
  parameters: string[];
  textures: string[];
};
export default cores;
