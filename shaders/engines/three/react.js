// The subject as a component of React Three Fiber.

import { useFrame, useThree } from '@react-three/fiber';
import { createElement, useEffect, useState } from 'react';
import { chooseAll, colorMenu, dispose } from './subject.js';

/** @param {{ variant?: string, onLoad?(subject: import('./data.js').Subject): void }} props */
export function Glisten({ variant = '', onLoad, ...transform }) {
  const isForNodes = useThree(({ gl }) => 'isWebGPURenderer' in gl);
  const invalidate = useThree((state) => state.invalidate);
  const [subject, setSubject] = useState(/** @type {import('./data.js').Subject | null} */ (null));
  const [color, setColor] = useState(/** @type {string | undefined} */ (undefined));

  useEffect(() => {
    let isWanted = true;
    const made = (isForNodes ? import('./nodes.js') : import('./material.js')).then((module) => module.createObject(color));
    made.then(
      (object) => isWanted && setSubject(object),
      // Thrown from here, it reaches the nearest error boundary.
      (error) =>
        setSubject(() => {
          throw error;
        }),
    );
    return () => {
      isWanted = false;
      made.then(dispose, () => {});
    };
  }, [isForNodes, color]);

  useEffect(() => {
    if (!subject) return;
    chooseAll([colorMenu(setColor), ...(subject.menus ?? [])], variant);
    invalidate();
  }, [subject, variant, invalidate]);

  useEffect(() => void (subject && onLoad?.(subject)), [subject, onLoad]);
  useFrame((_, seconds) => subject?.update?.(seconds));
  return createElement('group', transform, subject && createElement('primitive', { object: subject }));
}
