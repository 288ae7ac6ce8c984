import type { InstanceRange } from '../instances.js';
import type { Animation } from './clips.js';
import type { PerCopy, Players, PlayOptions } from './players.js';

/** Plays a file's animations on the GPU, by the scene's `time`. A range picks some of a crowd's copies. */
export abstract class Animated {
  abstract readonly animations: readonly Animation[];

  /**
   * Starts an animation now, by name or index. Without one it plays the first, and each other that moves different
   * nodes.
   */
  play(animation?: string | number, options: PlayOptions = {}): void {
    this.players.play(animation, options);
  }

  /** Goes to a time in the animation that is playing. */
  seek(time: PerCopy, range: InstanceRange = {}): void {
    this.players.change(range, { time });
  }

  /** A speed of 0 pauses. */
  setSpeed(speed: PerCopy, range: InstanceRange = {}): void {
    this.players.change(range, { speed });
  }

  /** Goes back to the rest pose. */
  stop(range: InstanceRange = {}): void {
    this.players.change(range, { clip: 0 });
  }

  /** @internal */
  protected abstract get players(): Players;
}
