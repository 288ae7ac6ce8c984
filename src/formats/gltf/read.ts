import type { GLTF } from '@gltf-transform/core';
import { within } from '../../errors.js';
import { Allowance } from '../allowance.js';
import type { Input, OpenUri } from '../input.js';
import type { MaterialData, MeshSink, ModelData, PartData } from '../model-data.js';
import { Accessors } from './accessors.js';
import { targetCountOf } from './animations.js';
import { openBuffers } from './buffers.js';
import { checkStructure } from './check.js';
import { openContainer } from './container.js';
import { broken, checkCompatibility, entry, extension, type Json, list } from './document.js';
import { drawsAnything } from './finish-mesh.js';
import { readImages } from './images.js';
import { chooseUvSets, readMaterial, TextureList, uvSetsReadBy } from './materials.js';
import { INSTANCE_BYTES, readNodes } from './nodes.js';
import { attributesFor, type Pose, readPrimitive } from './primitives.js';
import { readMappings, readVariantNames } from './variants.js';

/** About what any mesh takes, however small. */
const PRIMITIVE_BYTES = 1024;

/** Reads one scene of a glTF or GLB file, and only what that scene uses. */
export async function readGltf(input: Input, openUri: OpenUri, sink: MeshSink, scene?: number): Promise<ModelData> {
  const { json, binaryBytes } = await openContainer(input);
  checkCompatibility(json);
  checkStructure(json);
  const allowance = new Allowance(input.position);
  const extensions = list(json.extensionsUsed, 'extensionsUsed');
  const warnings: string[] = [];
  const accessors = new Accessors(json, await openBuffers(json, input, binaryBytes, openUri, allowance), allowance);
  const parts = new PartReader(json, accessors, sink);
  const { nodes, animations } = readNodes(
    json,
    accessors,
    scene,
    (node, isMorphed) => parts.shapeOf(node, isMorphed),
    warnings,
  );
  sink.flush();
  const { images, textures } = await readImages(json, parts.textures, parts.materials, accessors, openUri, warnings);

  const { shapes, meshCount, materials, variants } = parts;
  if (meshCount === 0) warnings.push('its scene has nothing to draw');
  return {
    nodes,
    animations,
    shapes,
    meshCount,
    materials,
    variants,
    textures,
    images,
    extensions,
    warnings: [...warnings, ...parts.warnings],
  };
}

/** Reads each mesh and material when a node first needs it. */
class PartReader {
  readonly shapes: PartData[][] = [];
  meshCount = 0;
  readonly materials: MaterialData[] = [];
  readonly variants: string[];
  readonly textures: TextureList;
  readonly warnings: string[] = [];
  private readonly shapeByKey = new Map<number | string | undefined, number>();
  private readonly materialByKey = new Map<string, number>();
  private readonly meshesWithCopies: Set<number | undefined>;
  private readonly uvSetsByMaterial = new Map<number | undefined, number[]>();

  constructor(
    private readonly json: Json,
    private readonly accessors: Accessors,
    private readonly sink: MeshSink,
  ) {
    this.textures = new TextureList(json);
    this.variants = readVariantNames(json);
    const withCopies = list(json.nodes, 'nodes').filter((node) => node && extension(node, 'EXT_mesh_gpu_instancing'));
    this.meshesWithCopies = new Set(withCopies.map(({ mesh }) => mesh));
  }

  shapeOf(node: GLTF.INode, isMorphed: boolean): number {
    const mesh = entry(this.json.meshes, node.mesh, 'mesh');
    const weights = node.weights ?? mesh.weights ?? [];
    const hasCopies = this.meshesWithCopies.has(node.mesh) || undefined;
    const key =
      node.weights || isMorphed || node.skin !== undefined
        ? `${node.mesh} ${weights} ${isMorphed} ${node.skin}`
        : node.mesh;
    if (!this.shapeByKey.has(key)) {
      if (!Array.isArray(mesh.primitives)) throw broken(`mesh ${node.mesh} has no primitives`);
      const parts: PartData[] = [];
      const jointCount = node.skin === undefined ? undefined : entry(this.json.skins, node.skin, 'skin').joints?.length;
      const targetCount = isMorphed ? targetCountOf(this.json, node) : 0;
      mesh.primitives.forEach((primitive, i) => {
        const label = `mesh ${node.mesh}, primitive ${i}`;
        const part = within(label, () =>
          this.readPart(primitive, label, { weights, jointCount, targetCount, hasCopies }),
        );
        if (part) parts.push(part);
      });
      this.shapeByKey.set(key, this.shapes.push(parts) - 1);
    }
    const shape = this.shapeByKey.get(key) as number;
    within(`mesh ${node.mesh}`, () => this.accessors.allowance.spend(this.shapes[shape].length * INSTANCE_BYTES));
    return shape;
  }

  /** None for a primitive with nothing to draw. */
  private readPart(primitive: GLTF.IMeshPrimitive, label: string, pose: Pose): PartData | undefined {
    this.accessors.allowance.spend(PRIMITIVE_BYTES);
    if (!primitive.attributes) throw broken('it has no attributes');
    if (primitive.attributes.POSITION === undefined) return undefined;
    const { count } = entry(this.json.accessors, primitive.indices ?? primitive.attributes.POSITION, 'accessor');
    if (!drawsAnything(primitive.mode ?? 4, count)) return undefined;
    const mappings = [...readMappings(primitive, this.variants.length)];
    const worn = [primitive.material, ...mappings.map(([, index]) => index)];
    const uvSets = chooseUvSets(worn.flatMap((index) => this.uvSetsOf(index)));
    const [material, ...others] = worn.map((index) => this.materialOf(index, uvSets));
    const variants = others.length > 0 ? new Map(mappings.map(([variant], i) => [variant, others[i]])) : undefined;
    this.sink.add(readPrimitive(this.accessors, primitive, label, attributesFor(uvSets), pose));
    return { material, variants, mesh: this.meshCount++ };
  }

  private uvSetsOf(index: number | undefined): number[] {
    if (!this.uvSetsByMaterial.has(index)) this.uvSetsByMaterial.set(index, this.withMaterial(index, uvSetsReadBy));
    return this.uvSetsByMaterial.get(index) as number[];
  }

  /** A material is read again for meshes that keep other sets of coordinates. */
  private materialOf(index: number | undefined, uvSets: number[]): number {
    const key = `${index} ${uvSets}`;
    if (!this.materialByKey.has(key)) {
      const { data, warnings } = this.withMaterial(index, (material, label) =>
        readMaterial(material, label, this.textures, uvSets),
      );
      this.warnings.push(...warnings);
      this.materialByKey.set(key, this.materials.push(data) - 1);
    }
    return this.materialByKey.get(key) as number;
  }

  private withMaterial<T>(index: number | undefined, read: (material: GLTF.IMaterial, label: string) => T): T {
    const label = `material ${index}`;
    const material = index === undefined ? {} : entry(this.json.materials, index, 'material');
    return within(label, () => read(material, label));
  }
}
