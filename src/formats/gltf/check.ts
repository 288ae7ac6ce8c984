// What must hold before a glTF is read. Ranges, and what only costs a channel or a camera, are checked where they are used.
import { arrayOf, EXTRAS, faultIn, INDEX, kind, NUMBER, objectOf, type Schema, TEXT } from '../schema.js';
import { broken, type Json } from './document.js';

const some = (optional: Record<string, Schema>) => objectOf({}, optional);
const NUMBERS = arrayOf(NUMBER);
const FLAG = kind('true or false', (value) => typeof value !== 'object');
const PLACE = { bufferView: INDEX, byteOffset: INDEX };
const MESHOPT = objectOf({ buffer: INDEX, mode: TEXT }, { filter: TEXT });
const ATTRIBUTES = kind('an object of indices', (value) => Object.values(value ?? [-1]).every((id) => !INDEX(id)));

const PRIMITIVE = some({
  attributes: some({}),
  mode: INDEX,
  targets: arrayOf(some({})),
  extensions: some({ KHR_draco_mesh_compression: objectOf({ bufferView: INDEX, attributes: ATTRIBUTES }) }),
});

const GLTF = some({
  extensionsUsed: arrayOf(TEXT),
  extensionsRequired: arrayOf(TEXT),
  extensions: some({ KHR_lights_punctual: some({ lights: arrayOf(some({ extras: EXTRAS, color: NUMBERS })) }) }),
  buffers: arrayOf(some({ uri: TEXT })),
  bufferViews: arrayOf(
    some({ extensions: some({ EXT_meshopt_compression: MESHOPT, KHR_meshopt_compression: MESHOPT }) }),
  ),
  accessors: arrayOf(
    objectOf(
      { count: INDEX, componentType: INDEX },
      {
        ...PLACE,
        normalized: FLAG,
        sparse: objectOf({ count: INDEX, indices: objectOf({ componentType: INDEX }, PLACE), values: some(PLACE) }),
      },
    ),
  ),
  images: arrayOf(some({ uri: TEXT })),
  samplers: arrayOf(some({ wrapS: NUMBER, wrapT: NUMBER, minFilter: NUMBER })),
  materials: arrayOf(some({ emissiveFactor: NUMBERS, doubleSided: FLAG })),
  meshes: arrayOf(some({ primitives: arrayOf(PRIMITIVE), weights: NUMBERS })),
  skins: arrayOf(some({ joints: arrayOf(INDEX) })),
  scenes: arrayOf(some({ nodes: arrayOf(INDEX) })),
  nodes: arrayOf(
    some({
      children: arrayOf(INDEX),
      matrix: NUMBERS,
      translation: NUMBERS,
      rotation: NUMBERS,
      scale: NUMBERS,

      weights: NUMBERS,
      extras: EXTRAS,
    }),
  ),
});

export function checkStructure(json: Json): void {
  const fault = faultIn(json, GLTF);
  if (fault) throw broken(fault);
  checkCycles(json);
}

/** Takes away nodes that have no parent left. Any that remain are in a cycle, or below one. */
function checkCycles({ nodes = [] }: Json): void {
  const parentCounts = new Uint32Array(nodes.length);
  for (const { children = [] } of nodes) for (const child of children) parentCounts[child]++;
  const free = [...nodes.keys()].filter((node) => parentCounts[node] === 0);
  for (const node of free)
    for (const child of nodes[node].children ?? []) if (--parentCounts[child] === 0) free.push(child);
  const stuck = parentCounts.findIndex((count) => count > 0);
  if (stuck >= 0) throw broken(`node ${stuck} is, or is below, a node that is its own ancestor`);
}
