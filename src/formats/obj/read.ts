import { messageOf } from '../../errors.js';
import { gather } from '../../geometry/gather.js';
import type { Input, OpenUri } from '../input.js';
import type { MeshSink, ModelData, PartData } from '../model-data.js';
import { flipV, hasDirection } from '../plain/arrays.js';
import { ModelBuilder } from '../plain/builder.js';
import { linearise } from '../plain/colors.js';
import { Lines, quote } from '../plain/lines.js';
import { Positions } from '../plain/positions.js';
import { convertMaterial, type Wearer } from './materials.js';
import { type MtlEntry, readLibrary } from './mtl.js';
import { completeNormals } from './normals.js';
import { Numbering } from './numbering.js';
import { ObjParser } from './parse.js';
import type { Piece } from './piece.js';

/** No more of the materials that are missing are named. */
const MAX_NAMED = 5;

export async function readObj(input: Input, openUri: OpenUri, sink: MeshSink): Promise<ModelData> {
  const lines = new Lines(input, true);
  const obj = new ObjParser(lines);
  while (await lines.more()) obj.parse();
  const builder = new ModelBuilder(sink, openUri);
  builder.warnings.push(...obj.finish());

  const { positions, groups } = obj;
  const pieces = groups.list.flatMap((group) => [...group.pieces.values()]);
  const colors = obj.colors.length > 0 ? colorsOf(obj) : undefined;
  if (pieces.length === 0 && positions.length > 0) {
    const origin = Positions.originOf([positions]);
    const normals =
      obj.normals.length === positions.length && hasDirection(obj.normals.filled) ? obj.normals.filled : undefined;
    builder.addNode(undefined, [builder.addPoints({ positions: positions.around(origin), colors, normals })], origin);
    return builder.finish();
  }

  const materialOf = await readMaterials(obj, pieces, builder);
  const numbering = new Numbering(positions.length / 3);
  for (const { polygons, vertices, uvs, normals } of pieces)
    polygons.recut(
      positions,
      vertices.filled,
      [uvs, normals].flatMap((list) => list?.filled ?? []),
    );
  completeNormals(obj, pieces, numbering);
  flipV(obj.uvs.filled);
  for (const { name, parent, pieces: own } of groups.list) {
    const meshes = [...own.values()].map((piece) => {
      const isWhole = pieces.length === 1 && !piece.uvs && !piece.normals;
      const whole = { positions, colors, indices: piece.vertices.filled, uv0: undefined };
      return { piece, data: isWhole ? whole : arraysOf(obj, colors, piece, numbering) };
    });
    const origin = Positions.originOf(meshes.map(({ data }) => data.positions));
    const parts: PartData[] = [];
    for (const { piece, data } of meshes) {
      const material = await materialOf(piece, { hasUvs: !!data.uv0, hasColors: !!data.colors });
      const mesh = builder.addMesh(
        name ?? 'its faces',
        { ...data, positions: data.positions.around(origin) },
        piece.topology,
      );
      parts.push({ mesh, material });
    }
    builder.addNode(name, parts, origin, parent);
  }
  return builder.finish();
}

/** Linear, with NaN for each vertex that has none. */
function colorsOf({ colors, positions }: ObjParser): Float32Array {
  const first = colors.extend(positions.length - colors.length);
  return linearise(colors.filled.fill(Number.NaN, first), 3);
}

/** Makes a vertex of each different corner. The piece's own list becomes the indices. */
function arraysOf(obj: ObjParser, allColors: Float32Array | undefined, piece: Piece, numbering: Numbering) {
  const indices = piece.vertices.filled;
  const uvs = obj.uvs.length > 0 ? piece.uvs?.array : undefined;
  const normals = piece.topology === 'triangles' ? piece.normals?.array : undefined;
  numbering.clear();
  for (let at = 0; at < indices.length; at++)
    indices[at] = numbering.numberOf(indices[at], uvs ? uvs[at] : 0, normals ? normals[at] : 0);
  const vertices = numbering.vertices.filled;
  const colors = allColors && gather(allColors, 3, vertices);
  return {
    indices,
    positions: obj.positions.gather(vertices),
    uv0: uvs && gather(obj.uvs.filled, 2, numbering.firsts.filled),
    normals: normals && gather(obj.normals.filled, 3, numbering.seconds.filled),
    colors: colors?.some((value) => value >= 0) ? colors : undefined,
  };
}

/** Reads the libraries, and gives a function that makes each material when it is first worn. */
async function readMaterials({ libraries }: ObjParser, pieces: Piece[], builder: ModelBuilder) {
  const { warnings } = builder;
  const entries = new Map<string, MtlEntry>();
  let isComplete = true;
  for (const path of libraries) {
    const skipLine = (error: unknown) => warnings.push(`${messageOf(error)}; such lines are left out`);
    await readLibrary(builder.openUri, path, entries, skipLine).catch((error) => {
      warnings.push(`materials are left out: ${messageOf(error)}`);
      isComplete = false;
    });
  }
  // Blender writes these two for a face that has no material.
  const worn = new Set(
    pieces.flatMap(({ material }) => (!material || /^(None|\(null\))$/.test(material) ? [] : material)),
  );
  const missing = [...worn].filter((name) => !entries.has(name));
  if (isComplete && missing.length > 0) {
    const more = missing.length > MAX_NAMED ? ` and ${missing.length - MAX_NAMED} more` : '';
    const where = libraries.size > 0 ? `not in ${[...libraries].join(' or ')}` : 'used, and it has no mtllib';
    warnings.push(`materials are ${where}: ${missing.slice(0, MAX_NAMED).map(quote).join(', ')}${more}`);
  }

  const made = new Map<string, number>();
  return async ({ material: name }: Piece, wearer: Wearer) => {
    const entry = name === undefined ? undefined : entries.get(name);
    if (name === undefined || !entry) return builder.plainMaterial(wearer.hasColors);
    const key = `${wearer.hasUvs && entry.maps.size > 0} ${wearer.hasColors} ${name}`;
    if (!made.has(key)) made.set(key, builder.addMaterial(await convertMaterial(name, entry, wearer, builder)));
    return made.get(key) as number;
  };
}
