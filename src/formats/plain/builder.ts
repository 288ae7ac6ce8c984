import { mat4d } from 'wgpu-matrix';
import { messageOf, within } from '../../errors.js';
import type { Vec3 } from '../../geometry/bounds.js';
import type { Topology } from '../../geometry/mesh-data.js';
import { MODES } from '../../geometry/modes.js';
import { imageFormat } from '../images.js';
import type { OpenUri } from '../input.js';
import {
  type EncodedImage,
  emptyNodes,
  type MaterialData,
  type MeshSink,
  type MeshSource,
  type ModelData,
  type PartData,
  type TextureOptions,
} from '../model-data.js';

/** For a surface whose file gives it no colour. White would hide its shape in bright light. */
const GREY = [0.7, 0.7, 0.7];

/** Makes a model from formats that have meshes and materials, and no transforms or animation. */
export class ModelBuilder {
  readonly materials: MaterialData[] = [];
  readonly warnings: string[] = [];
  private readonly nodes: { name?: string; parent: number; origin?: Vec3; shape: number }[] = [];
  private readonly shapes: PartData[][] = [];
  private readonly textures: ModelData['textures'] = [];
  private readonly images: EncodedImage[] = [];
  private readonly imageByUri = new Map<string, Promise<number | undefined>>();
  private readonly textureByKey = new Map<string, number>();
  private readonly plainMaterials = new Map<string, number>();
  private meshCount = 0;

  constructor(
    private readonly sink: MeshSink,
    readonly openUri: OpenUri,
  ) {}

  addMesh(label: string, data: MeshSource['data'], topology: Topology): number {
    this.sink.add({ label, data, mode: MODES.findIndex(({ name }) => name === topology) });
    return this.meshCount++;
  }

  /** The parts' positions are relative to `origin`. A node with one must have no children. */
  addNode(name: string | undefined, parts: PartData[], origin?: Vec3, parent = -1): number {
    return this.nodes.push({ name, parent, origin, shape: parts.length > 0 ? this.shapes.push(parts) - 1 : -1 }) - 1;
  }

  /** None of these formats says which side of a face is its front, and their tools show both. */
  addMaterial(material: MaterialData): number {
    return this.materials.push({ doubleSided: true, ...material }) - 1;
  }

  /** For a mesh that has no material in its file. */
  plainMaterial(hasColors: boolean, factors: Omit<MaterialData, 'label'> = {}): number {
    const material = { label: 'the default material', baseColor: hasColors ? undefined : GREY, ...factors };
    const key = JSON.stringify(material);
    if (!this.plainMaterials.has(key)) this.plainMaterials.set(key, this.addMaterial(material));
    return this.plainMaterials.get(key) as number;
  }

  /** Undefined, with a warning, for an image that cannot be had. */
  async texture(path: string, options: TextureOptions): Promise<number | undefined> {
    if (!this.imageByUri.has(path)) this.imageByUri.set(path, this.readImage(path));
    const image = await this.imageByUri.get(path);
    if (image === undefined) return undefined;
    const key = JSON.stringify([image, options]);
    if (!this.textureByKey.has(key)) this.textureByKey.set(key, this.textures.push({ image, options }) - 1);
    return this.textureByKey.get(key);
  }

  finish(): ModelData {
    const { shapes, meshCount, materials, textures, images, warnings } = this;
    this.sink.flush();
    const nodes = emptyNodes(this.nodes.map(({ parent }) => parent));
    for (const [at, { name, origin = [0, 0, 0], shape }] of this.nodes.entries()) {
      mat4d.translation(origin, nodes.matrices.subarray(at * 16, at * 16 + 16));
      nodes.shapeIndices[at] = shape;
      nodes.names.push(name);
      nodes.extras.push(undefined);
    }
    if (meshCount === 0) warnings.push('it has nothing to draw');
    return {
      nodes,
      shapes,
      meshCount,
      materials,
      textures,
      images,
      warnings,
      animations: [],
      variants: [],
      extensions: [],
    };
  }

  private async readImage(path: string): Promise<number | undefined> {
    try {
      const bytes = await (await this.openUri(path)).rest();
      within(path, () => imageFormat(bytes));
      return this.images.push({ label: path, bytes }) - 1;
    } catch (error) {
      this.warnings.push(`a texture is left out: ${messageOf(error)}`);
      return undefined;
    }
  }
}
