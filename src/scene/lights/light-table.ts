import { DrawlessError } from '../../errors.js';
import type { Gpu } from '../../gpu/gpu.js';
import { Heap } from '../../gpu/heap.js';
import { BufferMirror } from '../../gpu/mirrors.js';
import { Light, MAX_LIGHTS, MAX_SHADOW_FACES, NO_FACE } from './layout.js';

/** Records in a row. The table can move them, and then changes `first`. */
export interface LightRange {
  first: number;
  readonly count: number;
  /** How many shadow faces its one light has. */
  faceCount: number;
}

/**
 * A scene's light records, and their copy on the GPU. Moving a light's node changes its anchor in the tables and not
 * its record, so the versions here do not follow that.
 */
export class LightTable {
  readonly heap = new Heap('lights', MAX_LIGHTS * Light.quads);
  /** For each shadow face, the index of its light. A light's faces are in a row. */
  readonly faces: number[] = [];
  /** Changes whenever a record does. */
  version = 0;
  /** Changes whenever the record of a light with a shadow does. */
  shadowVersion = 0;
  private readonly ranges = new Set<LightRange>();
  private readonly casters = new Set<LightRange>();
  private readonly mirror: BufferMirror;
  private buffer: GPUBuffer | undefined;

  constructor(gpu: Gpu) {
    this.mirror = new BufferMirror(gpu, 'lights');
  }

  /** One past the last record in use. Records below it can be free. */
  get end(): number {
    return this.heap.end / Light.quads;
  }

  /** New records without shadows, which must then be written. */
  allocate(count: number): LightRange {
    const { heap } = this;
    const total = this.end - heap.allocator.wasted / Light.quads + count;
    if (total > MAX_LIGHTS)
      throw new DrawlessError('limit', `The scene would have ${total} lights, and can have ${MAX_LIGHTS}`);
    if (this.end + count > MAX_LIGHTS) this.compact();
    const range = { first: count && heap.allocate(count * Light.quads) / Light.quads, count, faceCount: 0 };
    for (let i = range.first; i < range.first + count; i++) heap.u32[i * Light.words + Light.at.firstFace] = NO_FACE;
    if (count > 0) this.ranges.add(range);
    return range;
  }

  free(range: LightRange): void {
    if (!this.ranges.delete(range)) return;
    this.setFaceCount(range, 0);
    this.heap.clear(range.first * Light.quads, range.count * Light.quads);
    this.heap.free(range.first * Light.quads, range.count * Light.quads);
    this.version++;
  }

  /** Call after writing `count` of a range's records, from `offset` on. */
  touch(range: LightRange, offset = 0, count = range.count): void {
    if (count === 0) return;
    this.heap.touch((range.first + offset) * Light.quads, count * Light.quads);
    this.version++;
    if (range.faceCount > 0) this.shadowVersion++;
  }

  /** For a range of one light. Throws and changes nothing if there is no room. */
  setFaceCount(range: LightRange, faceCount: number): void {
    if (faceCount === range.faceCount) return;
    const total = this.faces.length - range.faceCount + faceCount;
    if (total > MAX_SHADOW_FACES) {
      throw new DrawlessError(
        'limit',
        `The scene's lights would have ${total} shadow faces, and can have ${MAX_SHADOW_FACES}: a spot of up to 60 degrees takes 1, and any other light 6`,
      );
    }
    range.faceCount = faceCount;
    if (faceCount > 0) this.casters.add(range);
    else this.casters.delete(range);
    this.writeFirstFace(range, NO_FACE);
    this.listFaces();
  }

  /** Records the upload of what has changed, in the open frame. */
  flush(): GPUBuffer {
    if (!this.buffer || this.heap.changed) this.buffer = this.heap.flush()(this.mirror);
    return this.buffer;
  }

  renew(): void {
    this.dispose();
    this.buffer = undefined;
    this.heap.touchAll();
  }

  dispose(): void {
    this.mirror.dispose();
  }

  private listFaces(): void {
    this.faces.length = 0;
    for (const range of this.casters) {
      this.writeFirstFace(range, this.faces.length);
      for (let i = 0; i < range.faceCount; i++) this.faces.push(range.first);
    }
    this.shadowVersion++;
  }

  private writeFirstFace(range: LightRange, face: number): void {
    this.heap.u32[range.first * Light.words + Light.at.firstFace] = face;
    this.touch(range);
  }

  /** Closes the holes, so that the limit counts only the lights that there are. */
  private compact(): void {
    const { heap } = this;
    let end = 0;
    for (const range of [...this.ranges].sort((a, b) => a.first - b.first)) {
      if (range.first > end) {
        heap.u32.copyWithin(end * Light.words, range.first * Light.words, (range.first + range.count) * Light.words);
        range.first = end;
        this.touch(range);
      }
      end += range.count;
    }
    heap.allocator.reset(end * Light.quads);
    if (this.casters.size > 0) this.listFaces();
  }
}
