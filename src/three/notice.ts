import { DrawlessError } from 'drawless';
import type { Object3D } from 'three/webgpu';

/** Something that Drawless does not draw, or that does not reach what it draws. */
export interface Notice {
  object: Object3D;
  reason: string;
}

/** Gives up on copying something, which three.js then draws. */
export function refuse(reason: string): never {
  throw new DrawlessError('invalid-argument', reason);
}

/** Runs `copy`, and returns why it was refused, by `refuse` or by Drawless itself. Any other error goes on. */
export function refusalOf(copy: () => void): string | undefined {
  try {
    copy();
    return undefined;
  } catch (error) {
    if (error instanceof DrawlessError && (error.code === 'invalid-argument' || error.code === 'limit'))
      return error.message;
    throw error;
  }
}
