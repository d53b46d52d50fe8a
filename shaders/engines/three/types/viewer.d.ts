export interface GlistenViewerEvents {
  /** The live picture has taken the poster's place. */
  load: CustomEvent<null>;
  change: CustomEvent<{ variant: string; view: string }>;
  /** The picture has settled, and nothing more is drawn. */
  rest: CustomEvent<{ samples: number }>;
  error: CustomEvent<{ error: Error }>;
}

export type GlistenViewerElement = {
  readonly loaded: boolean;
  /** One name from each of `variants`, with commas between. */
  variant: string;
  readonly variants: { label: string; names: string[] }[];
  view: string;
  readonly views: string[];
  autoRotate: boolean;
  /** 1 is the view's own size. */
  zoom: number;
  /** Goes back to the named view. */
  reset(): void;
  addEventListener<Type extends keyof GlistenViewerEvents>(type: Type, listener: (event: GlistenViewerEvents[Type]) => void, options?: AddEventListenerOptions): void;
} & HTMLElement;

declare global {
  interface HTMLElementTagNameMap {
    'glisten-viewer': GlistenViewerElement;
  }
}
