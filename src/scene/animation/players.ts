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
  hasPlayed = false;

  constructor(
    private readonly store: SceneStore,
    private readonly clips: Clips,
    readonly address: number,
    readonly count: number,
    private readonly onChange: () => void,
  ) {}

  play(animation: string | number | undefined, { time = 0, speed = 1, loop = true, ...range }: PlayOptions): void {
    this.change(range, { clip: this.clips.clipOf(animation), loops: Number(loop), time, speed });
    this.hasPlayed = true;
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
    for (let i = 0; i < count; i++) {
      const address = this.address + (first + i) * Player.quads;
      const float = (name: keyof typeof Player.at) => tables.f32[address * 4 + Player.at[name]];
      const elapsed =
        ((sinceSeconds - tables.i32[address * 4 + Player.at.sinceSeconds]) | 0) +
        sinceFraction -
        float('sinceFraction');
      const now = time(i) ?? float('time') + elapsed * float('speed');
      Player.write(tables, address, { ...fields, time: now, speed: speed(i), sinceSeconds, sinceFraction });
    }
    tables.touch(this.address + first * Player.quads, count * Player.quads);
    this.onChange();
  }
}
