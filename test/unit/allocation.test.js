import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../bench/scenes/random.js';
import { DirtyRanges } from '../../src/gpu/dirty-ranges.ts';
import { Pool } from '../../src/gpu/pool.ts';
import { RangeAllocator } from '../../src/gpu/range-allocator.ts';
import { defineStruct } from '../../src/gpu/struct.ts';
import { Shelves } from '../../src/scene/textures/shelves.ts';

describe('RangeAllocator', () => {
  test('merges holes and reuses them', () => {
    const allocator = new RangeAllocator(20);
    expect([4, 4, 4, 4].map((size) => allocator.allocate(size))).toEqual([0, 4, 8, 12]);
    allocator.free(0, 4);
    allocator.free(8, 4);
    expect(allocator.allocate(8)).toBeUndefined();
    allocator.free(4, 4);
    expect(allocator.allocate(12)).toBe(0);
  });

  test('never hands out a unit twice, and ends empty', () => {
    const random = seededRandom(5);
    const allocator = new RangeAllocator(1e6);
    const taken = new Uint8Array(1e6);
    const live = [];
    const release = (index) => {
      const [[start, size]] = live.splice(index, 1);
      taken.fill(0, start, start + size);
      allocator.free(start, size);
    };
    for (let step = 0; step < 20_000; step++) {
      if (live.length > 500 * random()) release(Math.floor(random() * live.length));
      const size = 1 + Math.floor(random() ** 3 * 200);
      const start = allocator.allocate(size);
      expect(taken.subarray(start, start + size).includes(1)).toBe(false);
      taken.fill(1, start, start + size);
      live.push([start, size]);
    }
    expect(allocator.end).toBeLessThan(2 * live.reduce((sum, [, size]) => sum + size, 0));
    while (live.length > 0) release(0);
    expect(allocator.end).toBe(0);
  });
});

test('DirtyRanges sorts, merges and cuts', () => {
  const dirty = new DirtyRanges();
  for (const [start, end] of [
    [10, 12],
    [0, 2],
    [11, 15],
    [2, 3],
    [30, 40],
    [20, 28],
  ])
    dirty.add(start, end);
  expect(dirty.take(25).map(Object.values)).toEqual([
    [0, 3],
    [10, 15],
    [20, 25],
  ]);
  expect(dirty.empty).toBe(true);
});

test('Pool keeps what the frame uses and a set number of spares, for a while', () => {
  const dropped = [];
  const pool = new Pool(1, (item) => dropped.push(item));
  for (const [item, fence] of [
    ['old', 1],
    ['recent', 2],
    ['a', 3],
    ['b', 3],
  ])
    pool.give(item, item, fence);
  pool.trim(3);
  expect(dropped).toEqual(['old']);
  expect(pool.take('a')).toBe('a');
  expect(pool.take('a')).toBeUndefined();
  pool.trim(1000);
  expect(dropped).toEqual(['old', 'b', 'recent']);
});

test('Shelves packs 64 whole pages into a layer, and gives it back', () => {
  const shelves = new Shelves();
  const cells = Array.from({ length: 64 }, () => shelves.allocate({ width: 256, height: 256 }));
  expect(new Set(cells.map(({ shelf, x }) => `${x} ${shelf.y}`)).size).toBe(64);
  expect(shelves.layerCount).toBe(1);
  cells.push(shelves.allocate({ width: 3, height: 100 }));
  expect(shelves.layerCount).toBe(2);
  for (const cell of cells) shelves.free(cell);
  expect(shelves.layerCount).toBe(0);
});

test("defineStruct follows WGSL's alignment", () => {
  const { at, quads } = defineStruct('S', { a: 'u32', b: 'vec3f', c: 'f32', d: 'u32', e: 'vec2u', f: 'mat3x4f' });
  expect(at).toEqual({ a: 0, b: 4, c: 7, d: 8, e: 10, f: 12 });
  expect(quads).toBe(6);
});
