import { invalid } from '../../check.js';
import { type AnimationData, type ChannelData, INTERPOLATIONS, PATHS } from '../../formats/model-data.js';
import type { Heap } from '../../gpu/heap.js';
import { Channel } from './layout.js';

export interface Animation {
  name: string | undefined;
  /** In seconds. */
  duration: number;
}

interface Entry extends ChannelData {
  key: number;
  duration: number;
}

/**
 * A model's animations as channels in the tables. Animation i is clip i + 1. One more clip holds the first and each
 * later one that moves other nodes, since many files have an animation for each object.
 */
export class Clips {
  readonly animations: Animation[];
  /** Each node's channels, by key. */
  readonly entries = new Map<number, Entry[]>();
  private readonly channelsAt = new Map<number, number>();
  private readonly address: number;
  private readonly quads: number;

  constructor(
    private readonly tables: Heap,
    animations: AnimationData[],
  ) {
    this.animations = animations.map(({ name, channels }) => ({
      name,
      duration: channels.reduce((end, { times }) => Math.max(end, times[times.length - 1]), 0),
    }));
    const together: number[] = [];
    for (const [index, { channels }] of animations.entries()) {
      if (channels.every(({ node }) => !this.entries.has(node))) together.push(index);
      this.add(channels, index, index + 1);
    }
    for (const index of together) this.add(animations[index].channels, index, animations.length + 1);

    const all = [...this.entries.values()].flat();
    const wordsAt = new Map<Float32Array, number>();
    let words = all.length * Channel.words;
    for (const array of all.flatMap(({ times, values }) => [times, values])) {
      if (wordsAt.has(array)) continue;
      wordsAt.set(array, words);
      words += array.length;
    }
    this.quads = Math.max(Math.ceil(words / 4), 1);
    this.address = tables.allocate(this.quads);
    for (const [array, at] of wordsAt) tables.f32.set(array, this.address * 4 + at);
    let address = this.address;
    for (const [node, entries] of this.entries) {
      this.channelsAt.set(node, address);
      for (const entry of entries.sort((a, b) => a.key - b.key)) {
        const [times, values] = [entry.times, entry.values].map(
          (array) => this.address * 4 + (wordsAt.get(array) as number),
        );
        const interpolation = INTERPOLATIONS.indexOf(entry.interpolation);
        Channel.write(tables, address, {
          key: entry.key,
          duration: entry.duration,
          interpolation,
          count: entry.times.length,
          times,
          values,
        });
        address += Channel.quads;
      }
    }
  }

  /** The address of a node's first channel, and how many it has. */
  channelsOf(node: number): number[] {
    return [this.channelsAt.get(node) ?? 0, this.entries.get(node)?.length ?? 0];
  }

  /** By name or index; without either, those that play together. */
  clipOf(animation: string | number | undefined): number {
    const { animations } = this;
    if (animation === undefined) return animations.length + 1;
    const index = typeof animation === 'string' ? animations.findIndex(({ name }) => name === animation) : animation;
    if (Number.isInteger(index) && animations[index]) return index + 1;
    const known = animations.map(({ name }, i) => (name === undefined ? i : JSON.stringify(name))).join(', ') || 'none';
    throw invalid(`The model has no animation ${JSON.stringify(animation)}: it has ${known}`);
  }

  dispose(): void {
    this.tables.free(this.address, this.quads);
  }

  private add(channels: ChannelData[], animation: number, clip: number): void {
    for (const channel of channels) {
      const entries = this.entries.get(channel.node) ?? [];
      entries.push({
        ...channel,
        key: clip * 4 + PATHS.indexOf(channel.path),
        duration: this.animations[animation].duration,
      });
      this.entries.set(channel.node, entries);
    }
  }
}
