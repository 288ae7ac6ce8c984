// Models for the viewer's tests. They are unlit, so that a part is known by its colour.
import { box, sphere } from '../../src/geometry/shapes.ts';
import { addAccessor, quadGltf } from './gltf.js';

export const HOSTILE = '<img src=x onerror="window.injected=1"><b>&amp;';

function modelOf({ positions, indices }, colors, nodes) {
  const json = { ...quadGltf(), buffers: [], bufferViews: [], accessors: [], nodes };
  const POSITION = addAccessor(json, Float32Array.from(positions), 'VEC3');
  const primitive = { attributes: { POSITION }, indices: addAccessor(json, Uint16Array.from(indices), 'SCALAR') };
  json.materials = colors.map((color) => ({
    ...json.materials[0],
    pbrMetallicRoughness: { baseColorFactor: [...color, 1] },
  }));
  json.meshes = colors.map((_, material) => ({ primitives: [{ ...primitive, material }] }));
  return json;
}

/**
 * A red pump of 2 by 1 by 1 and a green cube of 1 in a group, and a blue cube with hostile names, along X. Its camera
 * looks at them squarely. In its animation the green cube rises, and in its variant the pump is blue.
 */
export function skid() {
  const json = modelOf(
    box(),
    [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ],
    [
      { name: 'Skid', children: [1, 2] },
      {
        name: 'Pump P-101',
        mesh: 0,
        translation: [-2, 0, 0],
        scale: [2, 1, 1],
        extras: { maker: 'Acme', duty: { head: 32 } },
      },
      { name: 'Valve V-7', mesh: 1 },
      { name: HOSTILE, mesh: 2, translation: [2.5, 0, 0], extras: { [HOSTILE]: HOSTILE } },
      { name: 'Elevation', camera: 0, translation: [0, 0, 10] },
    ],
  );
  json.scenes = [{ nodes: [0, 3, 4] }];
  json.cameras = [
    { name: 'Elevation', type: 'orthographic', orthographic: { xmag: 6, ymag: 6, znear: 0.1, zfar: 100 } },
  ];
  const input = addAccessor(json, Float32Array.of(0, 2), 'SCALAR', { min: [0], max: [2] });
  const output = addAccessor(json, Float32Array.of(0, 0, 0, 0, 2, 0), 'VEC3');
  json.animations = [
    {
      name: HOSTILE,
      samplers: [{ input, output }],
      channels: [{ sampler: 0, target: { node: 2, path: 'translation' } }],
    },
  ];
  json.extensions = { KHR_materials_variants: { variants: [{ name: HOSTILE }] } };
  json.meshes[0].primitives[0].extensions = { KHR_materials_variants: { mappings: [{ material: 2, variants: [0] }] } };
  return json;
}

/** 100,000 balls in one group, with too many triangles for a draw each. All but the first have no size, to spare the CPU. */
export function heap() {
  const balls = Array.from({ length: 100_000 }, (_, i) => ({
    name: `Ball ${i}`,
    mesh: 0,
    scale: i > 0 ? [0, 0, 0] : undefined,
  }));
  return modelOf(sphere(0.5, 48), [[1, 0, 0]], [{ name: 'Heap', children: balls.map((_, i) => i + 1) }, ...balls]);
}
