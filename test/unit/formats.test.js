// What the readers share: telling formats apart, streams, and agreeing with three.js on real files.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';
import { describe, expect, test } from 'vitest';
import { Stretches } from '../../src/formats/gltf/stretches.ts';
import { Input } from '../../src/formats/input.ts';
import { sniffFormat } from '../../src/formats/sniff.ts';
import { ASSETS, hasAssets, needingAssets } from '../support/assets.js';
import { binaryStl, corners, inputOf, read } from '../support/formats.js';
import { compressedQuad } from '../support/gltf.js';

test.each([
  ['ply', 'PLY\r\nformat', 'a.obj'],
  ['obj', 'o a\n\tv -1 0 0', 'a.stl'],
  ['obj', 'g a', 'https://a.test/B.OBJ?v=1.2'],
  ['stl', binaryStl([Array(9).fill(1)], 'ply\n'), 'a.glb'],
  ['gltf', '\ufeff {"asset"', 'a.ply'],
])('%s is told by its content first: %#', async (format, content, name) => {
  expect(await sniffFormat(inputOf(content), name)).toBe(format);
});

test.each([
  [/is empty/, '', 'a.obj'],
  [/UTF-16: save it as UTF-8/, Buffer.from('\ufeffv 0 0 0', 'utf16le'), 'a.obj'],
  [/not glTF, GLB, OBJ, PLY or STL: it starts with "version https/, 'version https://git-lfs', 'a.stl'],
  [/no vertices, and line 1: "<html>" is not a statement/, '<html>\n', 'a.obj'],
  [/not glTF, GLB, OBJ, PLY or STL/, 'L\x01\x02\0', 'a.obj'],
])('%s', async (message, content, name) => {
  await expect(read(content, { name })).rejects.toThrow(message);
});

test('a GLB of unknown size gives the same, or says that it is cut short', async () => {
  const glb = await compressedQuad();
  expect(await read(glb, { step: 5 })).toEqual(await read(glb));
  await expect(read(glb.subarray(0, -8), { step: 5 })).rejects.toThrow(/cut short/);
});

/** A file of any size, in which `write` sets what matters. */
function sparseInput(size, write) {
  let at = 0;
  const read = async (into) => {
    const count = Math.min(into.length, size - at);
    write(into.subarray(0, count), at);
    at += count;
    return count;
  };
  return new Input({ size, read, close() {} });
}

test('of a buffer past 4 GiB, only what its views cover is kept', async () => {
  const starts = [6, 2 ** 31 - 1, 2 ** 32 + 7];
  const input = sparseInput(2 ** 32 + 100, (bytes, at) => {
    for (const [i, start] of starts.entries()) for (const k of [0, 1]) bytes[start + k - at] = i * 2 + k + 1;
  });
  const buffer = new Stretches(starts.map((start) => ({ start, end: start + 2 })));
  await buffer.read(input);
  const views = starts.map((start) => buffer.slice(start, start + 2));
  expect(views.flatMap((view) => [...view])).toEqual([1, 2, 3, 4, 5, 6]);
  expect(Math.max(...views.map((view) => view.buffer.byteLength))).toBeLessThan(8);
  expect(buffer.length).toBe(2 ** 32 + 100);
});

test('a line may be longer than a window, and one that never ends is refused', async () => {
  expect(corners(await read(`#${'-'.repeat(3e6)}\nv 1 2 3`))).toEqual([1, 2, 3]);
  await expect(read(Buffer.alloc(7e7, '#'))).rejects.toMatchObject({ code: 'limit' });
});

describe.skipIf(!hasAssets)(needingAssets("three.js's loaders give the same corners"), () => {
  const PARSERS = {
    obj: (bytes) => new OBJLoader().parse(bytes.toString()).children[0].geometry,
    ply: (bytes) => new PLYLoader().parse(Uint8Array.from(bytes).buffer).toNonIndexed(),
    stl: (bytes) => new STLLoader().parse(Uint8Array.from(bytes).buffer),
  };

  test.each(['bun_zipper.ply', 'bunny.stl', 'lucy.obj', 'pirate.obj', 'spot.obj'])('%s', async (name) => {
    const bytes = readFileSync(join(ASSETS, 'scenes/formats', name));
    const { position, uv } = PARSERS[name.slice(-3)](bytes).attributes;
    const model = await read(bytes);
    const [positions, uvs] = [corners(model), uv && corners(model, 'uv0')];
    // Parts come in another order, and concave quads are cut another way, so corners are compared as sets.
    const ours = Array.from(
      { length: position.count },
      (_, i) => `${positions.slice(i * 3, i * 3 + 3)} ${uvs?.slice(i * 2, i * 2 + 2)}`,
    );
    const theirs = ours.map(
      (_, i) => `${position.array.slice(i * 3, i * 3 + 3)} ${uv && [uv.getX(i), Math.fround(1 - uv.getY(i))]}`,
    );
    expect(positions.length).toBe(position.array.length);
    if (name.endsWith('obj') && name !== 'spot.obj')
      expect([...new Set(ours)].sort()).toEqual([...new Set(theirs)].sort());
    else expect(ours).toEqual(theirs);
  });
});
