import { checkNumber, checkNumbers } from '../../check.js';
import { checkRange, type InstanceRange } from '../instances.js';
import type { SceneStore } from '../store.js';
import type { Clips } from './clips.js';
import { Player } from './layout.js';

/** One for all the copies that are meant, or one for each. */
export type PerCopy = number | ArrayLike<number>;

export interface PlayOptions extends InstanceRange {
  /** Where in the animation to start, in seconds. Default 0. */
  time?: PerCopy;
  /** Default 1. It can be 0 or negative. */
  speed?: PerCopy;
  /** Default true. Otherwise it holds its last pose. */
  loop?: boolean;
}

/** Whole seconds, which wrap as the GPU's integers do, and the rest. */
export function splitTime(time: number): [seconds: number, fraction: number] {
  return [Math.floor(time) | 0, time - Math.floor(time)];
}

/** The `Player` records of a troupe. The GPU works out each one's time, so they are written only when told to. */
export class Players {
  /** How many have a clip, and are not paused. */
  private playing = 0;
  /** Outside these times of the scene all hold still. It can be wider than it need be. */
  private span = [Infinity, -Infinity];

  constructor(
    private readonly store: SceneStore,
    private readonly clips: Clips,
    readonly address: number,
    readonly count: number,
    private readonly onChange: () => void,
  ) {}

  play(animation: string | number | undefined, { time = 0, speed = 1, loop = true, ...range }: PlayOptions): void {
    this.change(range, { clip: this.clips.clipOf(animation), loops: Number(loop), time, speed });
  }

  /** Whether any pose can differ between two times of the scene. */
  moveBetween(a: number, b: number): boolean {
    return a !== b && this.playing > 0 && Math.max(a, b) > this.span[0] && Math.min(a, b) < this.span[1];
  }

  /** Sets the fields that are given. A player whose time is not goes on from where it is. */
  change(range: InstanceRange, fields: { clip?: number; loops?: number; time?: PerCopy; speed?: PerCopy }): void {
    const { tables } = this.store;
    const [first, count] = checkRange(range, this.count);
    const [time, speed] = (['time', 'speed'] as const).map((name) => {
      const given = fields[name];
      if (typeof given === 'number') checkNumber(name, given);
      else if (given !== undefined) checkNumbers(name, given, count);
      return (i: number) => (typeof given === 'object' ? given[i] : given);
    });
    const [sinceSeconds, sinceFraction] = splitTime(this.store.time);
    const { u32, i32, f32 } = tables;
    const { at } = Player;
    const playingAt = (word: number) => Number(u32[word + at.clip] !== 0 && f32[word + at.speed] !== 0);
    const longest = this.clips.animations.reduce((most, { duration }) => Math.max(most, duration), 0);
    if (count === this.count) this.span = [Infinity, -Infinity];
    for (let i = 0; i < count; i++) {
      const word = (this.address + (first + i) * Player.quads) * 4;
      const elapsed = ((sinceSeconds - i32[word + at.sinceSeconds]) | 0) + sinceFraction - f32[word + at.sinceFraction];
      this.playing -= playingAt(word);
      u32[word + at.clip] = fields.clip ?? u32[word + at.clip];
      u32[word + at.loops] = fields.loops ?? u32[word + at.loops];
      f32[word + at.time] = time(i) ?? f32[word + at.time] + elapsed * f32[word + at.speed];
      f32[word + at.speed] = speed(i) ?? f32[word + at.speed];
      i32[word + at.sinceSeconds] = sinceSeconds;
      f32[word + at.sinceFraction] = sinceFraction;
      this.playing += playingAt(word);
      if (!playingAt(word)) continue;
      const reach = u32[word + at.loops] ? Infinity : longest;
      for (let side = -1; side <= 1; side += 2) {
        // The GPU's floats reach an end a little sooner or later.
        const end = this.store.time + (side * reach * 1.001 - f32[word + at.time]) / f32[word + at.speed];
        this.span[0] = Math.min(this.span[0], end);
        this.span[1] = Math.max(this.span[1], end);
      }
    }
    tables.touch(this.address + first * Player.quads, count * Player.quads);
    this.onChange();
  }
}
