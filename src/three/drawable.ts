import type { Instances, SceneNode } from 'drawless';
import {
  BatchedMesh,
  type BufferGeometry,
  type InstancedMesh,
  type Line,
  type Material,
  type Mesh,
  Object3D,
  type Points,
} from 'three/webgpu';
import { BatchedCopies, type Copies, InstancedCopies } from './copies.js';
import { GeometryCopy } from './geometry.js';
import type { Library } from './library.js';
import { MaterialCopy, type Traits } from './material.js';
import type { Primitive, Range } from './mesh-data.js';
import { refusalOf, refuse } from './notice.js';

export type Source = Mesh | Line | Points;

/** A scale of zero hides a node. */
const HIDDEN = new Array<number>(16).fill(0);
const EVERYTHING = { start: 0, count: Infinity };
const FIRST_TRIANGLE = { start: 0, count: 3 };

/** One mesh, line or cloud of points, and the nodes that stand for it: one for each of its materials. */
export class Drawable {
  /** Why three.js must draw it, as of the last `sync`. */
  reason: string | undefined;
  private geometry: GeometryCopy | undefined;
  private materials: MaterialCopy[] = [];
  /** The sum of the revisions of those, when the nodes were built. */
  private revision = -1;
  private buildReason: string | undefined;
  private nodes: SceneNode[] = [];
  private copies: Copies | undefined;
  /** What the nodes were last given. */
  private readonly matrix = HIDDEN.map(() => Number.NaN);
  private readonly isBatch: boolean;
  private readonly isSet: boolean;

  constructor(
    private readonly library: Library,
    private readonly source: Source,
  ) {
    this.isBatch = 'isBatchedMesh' in source;
    this.isSet = this.isBatch || 'isInstancedMesh' in source;
  }

  /** Makes the nodes show the object as it is now, and returns whether they can. */
  sync(): boolean {
    this.reason = this.objectReason() ?? this.update();
    if (this.reason) this.hide();
    else this.place(this.source.matrixWorld.elements);
    return !this.reason;
  }

  hide(): void {
    this.place(HIDDEN);
  }

  dispose(): void {
    this.clear();
    if (this.geometry) this.library.geometries.release(this.geometry.source);
    for (const { source } of this.materials) this.library.materials.release(source);
  }

  private objectReason(): string | undefined {
    const { source } = this;
    const plain = (this.isBatch ? BatchedMesh : Object3D).prototype;
    if (source.receiveShadow && this.library.leavesReceivers) return 'it receives shadows (see the option approximate)';
    if (source.renderOrder !== 0) return 'it has a renderOrder';
    if (source.onBeforeRender !== plain.onBeforeRender || source.onAfterRender !== plain.onAfterRender)
      return 'it has onBeforeRender or onAfterRender';
    return !this.isSet && ((source as Mesh).count ?? 1) !== 1 ? 'it has a count' : undefined;
  }

  private update(): string | undefined {
    const geometry =
      this.geometry?.source === this.source.geometry && this.hasMaterials() ? this.geometry : this.bind();
    geometry.check();
    let { revision } = geometry;
    for (const material of this.materials) {
      material.check();
      revision += material.revision;
    }
    if (revision !== this.revision || this.copies?.isOutdated) this.rebuild(revision);
    return this.buildReason ?? (this.copies && this.follow(this.copies));
  }

  private rebuild(revision: number): void {
    this.revision = revision;
    this.clear();
    this.buildReason = refusalOf(() => this.build());
    if (this.buildReason) this.clear();
  }

  private follow(copies: Copies): string | undefined {
    return refusalOf(() => copies.follow(this.nodes as Instances[]));
  }

  private hasMaterials(): boolean {
    const { materials } = this;
    const { material } = this.source;
    if (!Array.isArray(material)) return materials.length === 1 && materials[0].source === material;
    let at = 0;
    for (const each of material) if (each && materials[at++]?.source !== each) return false;
    return at === materials.length;
  }

  private bind(): GeometryCopy {
    const { library } = this;
    const geometry = this.source.geometry as BufferGeometry;
    this.dispose();
    this.revision = -1;
    this.materials = [this.source.material]
      .flat()
      .filter(Boolean)
      .map((material) => library.materials.acquire(material, () => new MaterialCopy(library, material)));
    this.geometry = library.geometries.acquire(geometry, () => new GeometryCopy(library, geometry));
    return this.geometry;
  }

  private build(): void {
    const { source, library } = this;
    const geometry = this.geometry as GeometryCopy;
    const reason = geometry.reason ?? this.materials.find((material) => material.reason)?.reason;
    if (reason) refuse(reason);
    if (this.isBatch && Array.isArray(source.material)) refuse('it is a batch with several materials');
    const primitive = primitiveOf(source);
    let of: Copies | undefined = this.isSet && !this.isBatch ? new InstancedCopies(source as InstancedMesh) : undefined;
    for (const [range, given] of partsOf(source)) {
      const { material, traits } = this.materials.find((copy) => copy.source === given)?.made ?? {};
      if (!material || !traits?.visible) continue;
      checkFit(geometry.source, primitive, traits);
      const meshOf = (part: Range) => geometry.mesh(primitive, part, traits);
      // A batch's copies get their own meshes later.
      const mesh = meshOf(this.isBatch ? FIRST_TRIANGLE : range);
      if (!mesh) continue;
      if (this.isBatch) of = new BatchedCopies(source as BatchedMesh, meshOf);
      if (of?.hasColors && traits.isEmissive) refuse('it has both instance colours and emission');
      const options = { mesh, material };
      this.nodes.push(of ? library.scene.addInstances({ ...options, count: of.capacity }) : library.scene.add(options));
    }
    if (this.nodes.length > 0) this.copies = of;
  }

  private clear(): void {
    for (const node of this.nodes) node.remove();
    this.nodes = [];
    this.copies = undefined;
    this.matrix[0] = Number.NaN;
  }

  private place(given: number[]): void {
    const { matrix } = this;
    let same = 0;
    while (same < 16 && matrix[same] === given[same]) same++;
    if (same === 16) return;
    let sum = 0;
    for (let i = 0; i < 16; i++) {
      matrix[i] = given[i];
      sum += given[i];
    }
    for (const node of this.nodes) node.setTransform({ matrix: Number.isFinite(sum) ? matrix : HIDDEN });
  }
}

function primitiveOf(source: Source): Primitive {
  if ('isMesh' in source) return 'triangles';
  return 'isPoints' in source ? 'points' : 'isLineSegments' in source ? 'lines' : 'strip';
}

/** The ranges that three.js would draw, each with its material. */
function partsOf({ geometry: { groups, drawRange }, material }: Source): [Range, Material | undefined][] {
  const clip = ({ start, count }: Range) => {
    const first = Math.max(start, drawRange.start, 0);
    return { start: first, count: Math.min(start + count, drawRange.start + drawRange.count) - first };
  };
  if (!Array.isArray(material)) return [[clip(EVERYTHING), material]];
  return groups.map((group) => [clip(group), material[group.materialIndex ?? 0]]);
}

function checkFit({ attributes }: BufferGeometry, primitive: Primitive, traits: Traits): void {
  if (primitive !== 'triangles' && (traits.isLit || traits.hasMap)) refuse('it is lines or points with light or a map');
  const hasTangents = traits.hasNormals && attributes.normal && attributes.tangent;
  if (!(hasTangents ? traits.suitsTangents : traits.suitsNoTangents))
    refuse("its normalMap's transform, flipY and normalScale do not give glTF's directions");
}
