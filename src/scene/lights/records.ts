import { type Anchor, REGION_REACH, type Space } from '../spaces.js';
import type { SceneStore } from '../store.js';
import { LIGHT_TYPES, Light } from './layout.js';
import type { LightRange } from './light-table.js';
import { changeLight, DEFAULT_LIGHT, faceCountOf, type LightChanges } from './settings.js';

/** Writes the records of one node's lights. Arrays hold three numbers for each light, and are not checked here. */
export class LightRecords {
  settings = DEFAULT_LIGHT;
  readonly range: LightRange;
  private readonly space: Space;
  private readonly anchors: (Anchor | undefined)[];
  /** Each light's own colour, which the shared colour and intensity multiply. */
  private readonly colors: Float32Array;

  /** The records last as long as the node. They must then be updated and placed. */
  constructor(
    private readonly store: SceneStore,
    node: number,
    count: number,
  ) {
    this.range = store.lights.allocate(count);
    this.space = store.nodes.spaceOf(node);
    this.anchors = new Array(count).fill(undefined);
    this.colors = new Float32Array(count * 3).fill(1);
    store.nodes.onRemove(node, () => {
      for (const anchor of this.anchors) if (anchor) store.spaces.release(anchor.address);
      store.lights.free(this.range);
    });
  }

  /** Changes what is given in all the lights, or throws and changes nothing. */
  update(changes: LightChanges): void {
    const { range } = this;
    const { lights } = this.store;
    const settings = changeLight(this.settings, changes);
    lights.setFaceCount(range, faceCountOf(settings));
    const isNew = this.settings === DEFAULT_LIGHT;
    this.settings = settings;
    const { f32, u32 } = lights.heap;
    const kind = LIGHT_TYPES.indexOf(settings.type);
    const reach = settings.range < Infinity ? settings.range : 0;
    const [cosOuter, cosInner] = [Math.cos(settings.outerConeAngle), Math.cos(settings.innerConeAngle)];
    for (let i = 0, at = range.first * Light.words; i < range.count; i++, at += Light.words) {
      u32[at + Light.at.kind] = kind;
      f32[at + Light.at.range] = reach;
      f32[at + Light.at.cosOuter] = cosOuter;
      f32[at + Light.at.cosInner] = cosInner;
    }
    if (isNew || changes.direction) this.writeDirections(settings.direction, 0, 0, range.count);
    this.writeColors(0, range.count);
  }

  setPositions(positions: ArrayLike<number>, first: number): void {
    const { anchors, range } = this;
    const { lights } = this.store;
    const { f32, u32 } = lights.heap;
    const count = positions.length / 3;
    const [stride, positionAt, anchorAt, reach] = [Light.words, Light.at.position, Light.at.anchor, REGION_REACH];
    for (let i = 0, at = (range.first + first) * stride; i < count; i++, at += stride) {
      const x = positions[i * 3];
      const y = positions[i * 3 + 1];
      const z = positions[i * 3 + 2];
      let anchor = anchors[first + i];
      if (
        !anchor ||
        Math.abs(x - anchor.region[0]) > reach ||
        Math.abs(y - anchor.region[1]) > reach ||
        Math.abs(z - anchor.region[2]) > reach
      ) {
        anchor = this.reanchor(first + i, x, y, z);
        u32[at + anchorAt] = anchor.address;
      }
      f32[at + positionAt] = x - anchor.pivot[0];
      f32[at + positionAt + 1] = y - anchor.pivot[1];
      f32[at + positionAt + 2] = z - anchor.pivot[2];
    }
    lights.touch(range, first, count);
  }

  setDirections(directions: ArrayLike<number>, first: number): void {
    this.writeDirections(directions, 3, first, directions.length / 3);
  }

  setColors(colors: ArrayLike<number>, first: number): void {
    this.colors.set(colors, first * 3);
    this.writeColors(first, colors.length / 3);
  }

  private reanchor(light: number, x: number, y: number, z: number): Anchor {
    const { spaces } = this.store;
    const old = this.anchors[light];
    const anchor = spaces.anchorFor(this.space, x, y, z);
    anchor.users++;
    if (old) spaces.release(old.address);
    this.anchors[light] = anchor;
    return anchor;
  }

  /** With a `step` of 0 all get the first direction. */
  private writeDirections(directions: ArrayLike<number>, step: number, first: number, count: number): void {
    const { lights } = this.store;
    const { f32 } = lights.heap;
    const stride = Light.words;
    for (let i = 0, at = (this.range.first + first) * stride + Light.at.direction; i < count; i++, at += stride) {
      const x = directions[i * step];
      const y = directions[i * step + 1];
      const z = directions[i * step + 2];
      const scale = 1 / Math.sqrt(x * x + y * y + z * z);
      f32[at] = x * scale;
      f32[at + 1] = y * scale;
      f32[at + 2] = z * scale;
    }
    lights.touch(this.range, first, count);
  }

  private writeColors(first: number, count: number): void {
    const { colors, range } = this;
    const { lights } = this.store;
    const { f32 } = lights.heap;
    const { color, intensity } = this.settings;
    const [red, green, blue, stride] = [color[0] * intensity, color[1] * intensity, color[2] * intensity, Light.words];
    for (let i = first, at = (range.first + first) * stride + Light.at.color; i < first + count; i++, at += stride) {
      f32[at] = colors[i * 3] * red;
      f32[at + 1] = colors[i * 3 + 1] * green;
      f32[at + 2] = colors[i * 3 + 2] * blue;
    }
    lights.touch(range, first, count);
  }
}
