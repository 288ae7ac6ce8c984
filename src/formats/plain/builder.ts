import { mat4d, vec3d } from 'wgpu-matrix';
import { within } from '../../errors.js';
import type { Vec3 } from '../../geometry/bounds.js';
import type { Topology } from '../../geometry/mesh-data.js';
import { MODES } from '../../geometry/modes.js';
import { imageFormat } from '../images.js';
import type { OpenUri } from '../input.js';
import { lossWarning } from '../lost-textures.js';
import type { Mix } from '../mix-images.js';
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
import { normalise } from './arrays.js';
import { openPath } from './paths.js';

/** For a surface whose file gives it no colour. White would hide its shape in bright light. */
export const GREY = [0.7, 0.7, 0.7];
const POINT_PIXELS = 2;

/** Makes a model from formats that have meshes and materials, and no transforms or animation. */
export class ModelBuilder {
  readonly materials: MaterialData[] = [];
  readonly warnings: string[] = [];
  private readonly nodes: { name?: string; parent: number; origin?: Vec3; shape: number }[] = [];
  private readonly shapes: PartData[][] = [];
  private readonly textures: ModelData['textures'] = [];
  private readonly images: EncodedImage[] = [];
  /** The files of images, as they were read. */
  private readonly files: EncodedImage[] = [];
  private readonly fileByName = new Map<string, number | undefined>();
  private readonly imageByKey = new Map<string, number>();
  private readonly textureByKey = new Map<string, number>();
  private readonly plainMaterials = new Map<string, number>();
  private meshCount = 0;

  constructor(
    private readonly sink: MeshSink,
    readonly openUri: OpenUri,
  ) {}

  addMesh(label: string, data: MeshSource['data'], topology: Topology): number {
    // A vertex whose colour is not known has NaN.
    const colors = data.colors as Float32Array | undefined;
    for (let i = 0; colors && i < colors.length; i++) if (!Number.isFinite(colors[i])) colors[i] = GREY[0];
    this.sink.add({ label, data, mode: MODES.findIndex(({ name }) => name === topology) });
    return this.meshCount++;
  }

  /** A cloud. A scan's colours have its light in them already, so points that have colours are not lit again. */
  addPoints({
    positions,
    colors,
    normals,
  }: Partial<Record<'positions' | 'colors' | 'normals', Float32Array>>): PartData {
    const lit = colors ? undefined : normals;
    for (let at = 0; lit && at < lit.length; at += 3) normalise(lit, at);
    const mesh = this.addMesh('its points', { positions, colors, normals: lit }, 'points');
    return { mesh, material: this.plainMaterial(!!colors, { pointSize: POINT_PIXELS }) };
  }

  /** The parts' positions are relative to `origin`, which is in the model's space. */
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

  /** Gives a number for `texture` or else, with a warning, nothing. */
  async readImage(path: string, folder = ''): Promise<number | undefined> {
    const name = `${folder}\n${path}`;
    if (this.fileByName.has(name)) return this.fileByName.get(name);
    this.fileByName.set(name, undefined);
    try {
      const [file] = await openPath(this.openUri, path, folder);
      const bytes = await file.rest();
      within(path, () => imageFormat(bytes));
      this.fileByName.set(name, this.files.push({ label: path, bytes }) - 1);
    } catch (error) {
      this.warnings.push(lossWarning(error));
    }
    return this.fileByName.get(name);
  }

  /** Of one image that was read, or of a mix of some. */
  texture(files: number[], options: TextureOptions, mix?: Mix): number {
    const [{ bytes }, ...others] = files.map((file) => this.files[file]);
    const label = [...new Set(files)].map((file) => this.files[file].label).join(' with ');
    const encoded = { label, bytes, isOptional: true, mix, others: others.map((other) => other.bytes) };
    const image = addOnce(this.images, this.imageByKey, JSON.stringify([files, mix]), encoded);
    return addOnce(this.textures, this.textureByKey, JSON.stringify([image, options]), { image, options });
  }

  finish(): ModelData {
    const { shapes, meshCount, materials, textures, images, warnings } = this;
    this.sink.flush();
    const nodes = emptyNodes(this.nodes.map(({ parent }) => parent));
    for (const [at, { name, origin = [0, 0, 0], shape, parent }] of this.nodes.entries()) {
      const offset = vec3d.subtract(origin, this.nodes[parent]?.origin ?? [0, 0, 0]);
      mat4d.translation(offset, nodes.matrices.subarray(at * 16, at * 16 + 16));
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
}

function addOnce<T>(list: T[], indexByKey: Map<string, number>, key: string, item: T): number {
  if (!indexByKey.has(key)) indexByKey.set(key, list.push(item) - 1);
  return indexByKey.get(key) as number;
}
