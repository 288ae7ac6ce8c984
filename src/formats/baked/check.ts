// A checksum tells of accidents. These keep a file that was made wrong from reaching a scene.
import { Level } from '../../geometry/layout.js';
import { Piece, quadsOf } from '../../geometry/paged/pages.js';
import { Allowance } from '../allowance.js';
import { INTERPOLATIONS, PATHS, TEXTURE_SLOTS } from '../model-data.js';
import { arrayOf, INDEX, kind, NUMBER, objectOf, type Schema, TEXT } from '../schema.js';
import { checkExtent, damaged } from './container.js';
import type { BakedModel } from './directory.js';
import { checkImage } from './images.js';
import { fromTable, isSoundMesh } from './mesh-table.js';

const typed = (Type: new () => object) => kind(`of the type ${Type.name}`, (value) => value instanceof Type);
const oneOf = (choices: readonly unknown[]) => kind(choices.join(' or '), (value) => choices.includes(value));
const rowsOf = (value: Schema) => arrayOf(objectOf({ key: INDEX, value }));
const orNull =
  (schema: Schema): Schema =>
  (value) =>
    value === null ? undefined : schema(value);
const [WORDS, FLOATS, DOUBLES] = [Uint32Array, Float32Array, Float64Array].map(typed);
const VECTOR = arrayOf(NUMBER, 3);

const NODES = objectOf({
  parents: typed(Int32Array),
  matrices: DOUBLES,
  shapeIndices: typed(Int32Array),
  names: arrayOf(orNull(TEXT)),
  extras: TEXT,
  copies: rowsOf(DOUBLES),
  skins: rowsOf(INDEX),
  joints: arrayOf(arrayOf(objectOf({ node: INDEX, jointFromMesh: DOUBLES }))),
  lights: rowsOf(TEXT),
  cameras: rowsOf(objectOf({ fov: NUMBER, orthoHeight: orNull(NUMBER), near: orNull(NUMBER) }, { name: TEXT })),
  rests: rowsOf(
    objectOf({ translation: VECTOR, scale: VECTOR, rotation: arrayOf(NUMBER, 4), weights: arrayOf(NUMBER) }),
  ),
});
const CHANNEL = objectOf({
  node: INDEX,
  path: oneOf(PATHS),
  interpolation: oneOf(INTERPOLATIONS),
  times: FLOATS,
  values: FLOATS,
});
const TEXTURE_USES = Object.fromEntries(TEXTURE_SLOTS.map((slot) => [slot, objectOf({ texture: INDEX })]));

/** The directory as it is stored. */
export const DIRECTORY = objectOf({
  nodes: NODES,
  animations: arrayOf(objectOf({ channels: arrayOf(CHANNEL) }, { name: TEXT })),
  shapes: arrayOf(arrayOf(objectOf({ mesh: INDEX, material: INDEX }, { variants: rowsOf(INDEX) }))),
  meshCount: INDEX,
  materials: arrayOf(objectOf({ label: TEXT }, TEXTURE_USES)),
  variants: arrayOf(TEXT),
  textures: arrayOf(objectOf({ image: INDEX, options: objectOf({}) })),
  extensions: arrayOf(TEXT),
  warnings: arrayOf(TEXT),
  meshes: objectOf({
    rows: WORDS,
    words: WORDS,
    origins: arrayOf(objectOf({ mesh: INDEX, origin: VECTOR })),
    deformations: arrayOf(objectOf({ mesh: INDEX, jointCount: INDEX, targetCount: INDEX, words: WORDS })),
  }),
  pages: arrayOf(objectOf({ name: INDEX, below: arrayOf(INDEX), pieces: WORDS, extent: arrayOf(INDEX, 3) })),
  images: arrayOf(
    objectOf({ label: TEXT, width: INDEX, height: INDEX, small: arrayOf(typed(Uint8Array)), tiles: DOUBLES }),
  ),
});

function need(part: string, isSound: boolean): void {
  if (!isSound) throw damaged(`its ${part} are malformed`);
}

/** Whether the parts of a directory of `bytes` fit together. */
export function checkModel(model: BakedModel, bytes: number): BakedModel {
  const { shapes, meshCount, materials, textures, images } = model;
  checkNodes(model, new Allowance(bytes));
  const isMaterial = (index: number) => index < materials.length;
  for (const parts of shapes)
    for (const { mesh, material, variants } of parts)
      need(
        'parts',
        mesh < meshCount && isMaterial(material) && (!variants || [...variants.values()].every(isMaterial)),
      );
  const isUsable = (use?: { texture: number }) => !use || use.texture in textures;
  need(
    'materials',
    materials.every((material) => TEXTURE_SLOTS.every((slot) => isUsable(material[slot]))),
  );
  need(
    'textures',
    textures.every(({ image }) => image in images),
  );
  images.forEach(checkImage);
  checkPages(model);
  return model;
}

/** `every` would box each number, and a first picture waits for this. */
function areMatrices(numbers: Float64Array): boolean {
  let finite = 0;
  while (finite < numbers.length && Number.isFinite(numbers[finite])) finite++;
  return finite === numbers.length && finite % 16 === 0;
}

function checkNodes({ nodes, shapes, animations }: BakedModel, allowance: Allowance): void {
  const { parents, matrices, shapeIndices, copies, skins, lights, cameras, rests } = nodes;
  const isNode = (node: number) => node < parents.length;
  const isPlaced = matrices.length === parents.length * 16 && areMatrices(matrices);
  const isTree = parents.every((parent, node) => parent >= -1 && parent < node && shapeIndices[node] < shapes.length);
  const hasOwners = [copies, skins, lights, cameras, rests].every((map) => [...map.keys()].every(isNode));
  need('nodes', isPlaced && isTree && hasOwners && shapeIndices.length === parents.length);
  for (let node = 0; node < shapeIndices.length; node++) {
    const shape = shapeIndices[node];
    if (shape >= 0) allowance.spend(shapes[shape].length * (copies.get(node)?.length ?? 16) * 4);
  }
  need('copies', [...copies.values()].every(areMatrices));
  need(
    'skins',
    [...skins].every(([node, skin]) => skin && shapeIndices[node] >= 0),
  );
  for (const skin of new Set(skins.values()))
    need(
      'skins',
      skin.every(({ node, jointFromMesh }) => isNode(node) && jointFromMesh.length === 16),
    );
  for (const { node, times, values } of animations.flatMap(({ channels }) => channels))
    need('animations', rests.has(node) && times.length > 0 && values.length % times.length === 0);
}

/** Pages must have room for their clusters, and hold all that their meshes' levels count, since memory is taken by those. */
function checkPages({ pages, meshes: table, meshCount }: BakedModel): void {
  const meshes = fromTable(table);
  need('meshes', meshes.length === meshCount && meshes.every(isSoundMesh));
  const missing = meshes.map(
    ({ pagedLevels, packed }) =>
      (pagedLevels?.at(Level.at.endCluster - Level.words) ?? packed.summary.all.clusters) - packed.summary.all.clusters,
  );
  for (const { extent, pieces } of pages) {
    const [, , size] = checkExtent(extent);
    need('pages', pieces.length > 0 && pieces.length % Piece.words === 0 && quadsOf(pieces) * 8 <= size);
    for (let row = 0; row < pieces.length; row += Piece.words) {
      const mesh = pieces[row + Piece.mesh];
      const clusters = pieces[row + Piece.clusters];
      need('pages', mesh < meshCount && clusters > 0 && clusters < pieces[row + Piece.quads]);
      missing[mesh] -= clusters;
    }
  }
  need(
    'pages',
    missing.every((clusters) => clusters === 0),
  );
}
