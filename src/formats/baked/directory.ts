// The one chunk of a baked file that is read whole: all that a first picture needs, and where the other chunks are.

import type { PageEntry } from '../../geometry/paged/pages.js';
import { bundle, unbundle } from '../bundle.js';
import type { LightData, ModelData, NodeData, SkinData } from '../model-data.js';
import { EXTRAS, faultIn, objectOf, type Schema } from '../schema.js';
import { checkModel, DIRECTORY } from './check.js';
import { damaged, type Extent } from './container.js';
import type { BakedImage } from './images.js';
import type { MeshTable } from './mesh-table.js';

export interface BakedModel extends Omit<ModelData, 'images'> {
  meshes: MeshTable;
  pages: (PageEntry & { extent: Extent })[];
  images: BakedImage[];
}

const LIGHT = objectOf({}, { extras: EXTRAS });

/** A `Map` as JSON holds it. */
type Rows<T> = { key: number; value: T }[];

const toRows = <T>(map: ReadonlyMap<number, T>): Rows<T> => [...map].map(([key, value]) => ({ key, value }));
const fromRows = <T>(rows: Rows<T>) => new Map(rows.map(({ key, value }) => [key, value]));
const mapValues = <T, U>(rows: Rows<T>, map: (value: T) => U) =>
  rows.map(({ key, value }) => ({ key, value: map(value) }));
/** JSON has no infinity. Where a number may be that, it is also its default. */
const withoutInfinite = <T extends object>(object: T) =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== Infinity)) as T;

/** Extras are text of their own, so that nothing in them is taken for an array. */
function storeNodes({
  parents,
  matrices,
  shapeIndices,
  names,
  extras,
  copies,
  skins,
  lights,
  cameras,
  rests,
}: NodeData) {
  const skinIndices = new Map([...new Set(skins.values())].map((skin, index) => [skin, index]));
  return {
    parents,
    matrices,
    shapeIndices,
    names: Array.from(names, (name) => name ?? null),
    extras: JSON.stringify({ ...extras }),
    copies: toRows(copies),
    skins: mapValues(toRows(skins), (skin) => skinIndices.get(skin) as number),
    joints: [...skinIndices.keys()] as SkinData[],
    lights: mapValues(toRows(lights), (light) => JSON.stringify(withoutInfinite(light))),
    cameras: toRows(cameras),
    rests: toRows(rests),
  };
}

function openNodes({ joints, ...stored }: ReturnType<typeof storeNodes>): NodeData {
  const extras = parsed<unknown[]>('extras', objectOf({}), () => JSON.parse(stored.extras));
  Object.values(extras).forEach(EXTRAS);
  return {
    ...stored,
    names: stored.names.map((name) => name ?? undefined),
    extras: Array.from(stored.parents, (_, node) => extras[node]),
    copies: fromRows(stored.copies),
    skins: fromRows(mapValues(stored.skins, (index) => joints[index])),
    lights: fromRows(mapValues(stored.lights, (text) => parsed<LightData>('light', LIGHT, () => JSON.parse(text)))),
    cameras: fromRows(stored.cameras),
    rests: fromRows(stored.rests),
  };
}

function store({ nodes, shapes, materials, ...rest }: BakedModel) {
  return {
    ...rest,
    nodes: storeNodes(nodes),
    shapes: shapes.map((parts) =>
      parts.map(({ variants, ...part }) => ({ ...part, variants: variants && toRows(variants) })),
    ),
    materials: materials.map(withoutInfinite),
  };
}

/** The length of its text, the text, and from the next multiple of 8 its arrays. */
export function writeDirectory(model: BakedModel): Uint8Array {
  const { text, buffer } = bundle(store(model));
  const encoded = new TextEncoder().encode(text);
  const arraysAt = arraysAfter(encoded.length);
  const bytes = new Uint8Array(arraysAt + buffer.byteLength);
  new DataView(bytes.buffer).setUint32(0, encoded.length, true);
  bytes.set(encoded, 4);
  bytes.set(new Uint8Array(buffer), arraysAt);
  return bytes;
}

export function readDirectory(bytes: Uint8Array): BakedModel {
  const stored = parsed<ReturnType<typeof store>>('directory', DIRECTORY, () => {
    const length = new DataView(bytes.buffer, bytes.byteOffset, bytes.length).getUint32(0, true);
    const text = new TextDecoder().decode(bytes.subarray(4, 4 + length));
    return unbundle({ text, buffer: new Uint8Array(bytes.subarray(arraysAfter(length))).buffer });
  });
  const shapes = stored.shapes.map((parts) =>
    parts.map(({ mesh, material, variants }) => ({ mesh, material, variants: variants && fromRows(variants) })),
  );
  return checkModel({ ...stored, shapes, nodes: openNodes(stored.nodes) }, bytes.length);
}

function parsed<T>(part: string, schema: Schema, parse: () => T): T {
  let value: T;
  try {
    value = parse();
  } catch {
    throw damaged(`its ${part} cannot be parsed`);
  }
  const fault = faultIn(value, schema);
  if (fault) throw damaged(`in its ${part}, ${fault}`);
  return value;
}

function arraysAfter(textLength: number): number {
  return Math.ceil((4 + textLength) / 8) * 8;
}
