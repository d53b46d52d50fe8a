import type { ThreeElements } from '@react-three/fiber';
import type { ReactElement } from 'react';
import type { Subject } from './data.js';

export type GlistenProps = ThreeElements['group'] & {
  /** Names with commas between, as in "Rose gold, Ruby". For a character they are a clip and an expression. */
  variant?: string;
  onLoad?(subject: Subject): void;
};

/** The subject at its own scale, which for a piece is metres. */
export function Glisten(props: GlistenProps): ReactElement;
