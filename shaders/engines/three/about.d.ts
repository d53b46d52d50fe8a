// The shape of `about.js`, which has all that a viewer needs before three.js has loaded.

declare const about: {
  /** What a viewer's `subject` calls it. */
  name: string;
  title: string;
  poster: string;
  /** The CSS colours of the background, and of text on it. */
  backdrop: string;
  ink: string;
  views: import('./data.js').View[];
  hasGround: boolean;
  imports: Record<string, string>;
};
export default about;
