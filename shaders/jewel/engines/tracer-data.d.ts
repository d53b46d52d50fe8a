// The shape of `tracer-data.js`.

declare const traced: {
  shader: string;
  isPainted: boolean;
  /** For each sample, four wavelengths with their weights. */
  bands: number[][];
};
export default traced;
