import { expect, test } from 'vitest';
import { bundle, unbundle } from '../../src/formats/bundle.ts';

test('a bundle keeps values, and arrays of any type and alignment, in memory of its own', () => {
  const file = Uint8Array.from({ length: 64 }, (_, i) => i);
  const content = [
    { label: 'a', bytes: file.subarray(3, 6), joints: Float64Array.of(0.1), center: [1 / 3, 2, -1e-30] },
    { data: { indices: new Uint16Array(file.buffer, 10, 3), positions: Float32Array.of(Number.NaN), none: null } },
    new Uint32Array(0),
  ];
  const sent = bundle(content);
  expect(unbundle(structuredClone(sent, { transfer: [sent.buffer] }))).toEqual(content);
  expect(file.length).toBe(64);
});
