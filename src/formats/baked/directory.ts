// The one chunk of a baked file that is read whole: all that a first picture needs, and where the other chunks are.
import type { PageEntry } from '../../geometry/paged/pages.js';
import { bundle, unbundle } from '../bundle.js';
import type { ModelData, NodeData, SkinData } from '../model-data.js';
import { checkExtent, damaged, type Extent } from './container.js';
import { type BakedImage, checkImage } from './images.js';
import type { MeshTable } from './mesh-table.js';

export interface BakedModel extends Omit<ModelData, 'images'> {
  meshes: MeshTable;
  pages: (PageEntry & { extent: Extent })[];
  images: BakedImage[];
}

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
  const extras = JSON.parse(stored.extras);
  return {
    ...stored,
    names: stored.names.map((name) => name ?? undefined),
    extras: Array.from(stored.parents, (_, node) => extras[node]),
    copies: fromRows(stored.copies),
    skins: fromRows(mapValues(stored.skins, (index) => joints[index])),
    lights: fromRows(mapValues(stored.lights, (text) => JSON.parse(text))),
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
  const length = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const text = new TextDecoder().decode(bytes.subarray(4, 4 + length));
  const stored = unbundle<ReturnType<typeof store>>({
    text,
    buffer: new Uint8Array(bytes.subarray(arraysAfter(length))).buffer,
  });
  const shapes = stored.shapes.map((parts) =>
    parts.map(({ mesh, material, variants }) => ({ mesh, material, variants: variants && fromRows(variants) })),
  );
  return check({ ...stored, shapes, nodes: openNodes(stored.nodes) });
}

function arraysAfter(textLength: number): number {
  return Math.ceil((4 + textLength) / 8) * 8;
}

/** A checksum tells of accidents. This keeps a file that was made wrong from reaching a scene. */
function check(model: BakedModel): BakedModel {
  const { nodes, shapes, meshCount, materials, pages, images } = model;
  const { parents, matrices, shapeIndices } = nodes;
  const isSound =
    matrices.length === parents.length * 16 &&
    shapeIndices.length === parents.length &&
    parents.every((parent, node) => parent >= -1 && parent < node && shapeIndices[node] < shapes.length) &&
    shapes.every((parts) =>
      parts.every(({ mesh, material }) => mesh >= 0 && mesh < meshCount && material in materials),
    );
  if (!isSound) throw damaged('its nodes are malformed');
  for (const { extent } of pages) checkExtent(extent);
  if (!model.textures.every(({ image }) => image in images)) throw damaged('its textures are malformed');
  images.forEach(checkImage);
  return model;
}
