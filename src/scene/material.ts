import { checkChoice, checkInteger, checkNumber, checkNumbers, invalid, merge } from '../check.js';
import {
  ALPHA_MODES,
  holdsColor,
  type MaterialFactors,
  TEXTURE_SLOTS,
  type TextureSlot,
  type TextureUse,
} from '../formats/model-data.js';
import { MATERIAL_QUADS, Material as MaterialRecord, TextureSlot as SlotRecord, State } from './layout.js';
import { MaterialCode, type MaterialCodeOptions } from './material-code.js';
import { checkHandle, Shared } from './shared.js';
import type { SceneStore } from './store.js';
import { Texture } from './textures/texture.js';

/** A texture of null takes the slot's texture away. */
export type MaterialOptions = MaterialFactors &
  MaterialCodeOptions &
  Partial<Record<TextureSlot, Texture | TextureUse<Texture> | null>>;

type Factors = Required<MaterialFactors>;
type Slot = Required<TextureUse<Texture>> | undefined;

const DEFAULTS: Factors = {
  baseColor: [1, 1, 1, 1],
  emissive: [0, 0, 0],
  metallic: 0,
  roughness: 0.6,
  normalScale: 1,
  occlusionStrength: 1,
  alphaMode: 'opaque',
  alphaCutoff: 0.5,
  doubleSided: false,
  unlit: false,
  lineWidth: 1,
  pointSize: 1,
};

const SCALARS = [
  'metallic',
  'roughness',
  'alphaCutoff',
  'normalScale',
  'occlusionStrength',
  'lineWidth',
  'pointSize',
] as const;
const MAX_WIDTH = 256;

const ALPHA_STATES = { opaque: 0, mask: State.MASKED, blend: State.MASKED | State.DITHERED } as const;

/** glTF's metallic-roughness material. It is data on the GPU: more materials add no commands. */
export class Material extends Shared {
  /** @internal */
  readonly address: number;
  private factors: Factors;
  private slots: Slot[];
  private readonly code: MaterialCode;

  /** @internal */
  constructor(store: SceneStore, options: MaterialOptions) {
    super(store, 'material');
    this.factors = checkFactors(merge(DEFAULTS, options));
    this.slots = TEXTURE_SLOTS.map((name) => checkSlot(name, options[name], store));
    this.code = new MaterialCode(store);
    this.code.update(options);
    this.address = store.tables.allocate(MATERIAL_QUADS);
    store.materials.set(this.address, this);
    this.tally(this.slots, this.state, 1);
    this.write();
  }

  /** Changes the options that are given, and keeps the rest. */
  update(changes: MaterialOptions): void {
    this.check();
    const { slots: oldSlots, state: oldState } = this;
    const factors = checkFactors(merge(this.factors, changes));
    const slots = TEXTURE_SLOTS.map((name, i) =>
      changes[name] === undefined ? oldSlots[i] : checkSlot(name, changes[name], this.store),
    );
    this.code.update(changes);
    this.slots = slots;
    this.factors = factors;
    this.tally(this.slots, this.state, 1);
    this.tally(oldSlots, oldState, -1);
    if (this.state !== oldState) this.store.drawVersion++;
    this.write();
  }

  /** @internal */
  get state(): number {
    const { alphaMode, doubleSided, unlit } = this.factors;
    return (
      ALPHA_STATES[alphaMode] |
      (doubleSided ? State.TWO_SIDED : 0) |
      (unlit ? State.UNLIT : 0) |
      (this.code.bound > 0 ? State.DISPLACED : 0)
    );
  }

  /** @internal */
  protected free(): void {
    this.tally(this.slots, this.state, -1);
    this.code.dispose();
    this.store.materials.delete(this.address);
    this.store.tables.free(this.address, MATERIAL_QUADS);
  }

  private tally(slots: Slot[], state: number, count: number): void {
    for (const slot of slots) slot?.texture.addUsers(count);
    if (slots.some(Boolean)) this.store.needs.textures += count;
    if (slots[TEXTURE_SLOTS.indexOf('normalTexture')]) this.store.needs.normalMaps += count;
    if (state & State.MASKED) this.store.needs.masks += count;
  }

  private write(): void {
    const { tables } = this.store;
    const { u32, f32 } = tables;
    const at = this.address * 4;
    tables.clear(this.address, MATERIAL_QUADS);
    u32[at + MaterialRecord.at.state] = this.state;
    u32[at + MaterialRecord.at.shader] = this.code.shader?.id ?? 0;
    u32[at + MaterialRecord.at.params] = this.code.params?.address ?? 0;
    f32[at + MaterialRecord.at.displacementBound] = this.code.bound;
    this.store.widest = Math.max(this.store.widest, this.factors.lineWidth, this.factors.pointSize);
    f32.set(this.factors.baseColor, at + MaterialRecord.at.baseColor);
    f32.set(this.factors.emissive, at + MaterialRecord.at.emissive);
    for (const name of SCALARS) {
      f32[at + MaterialRecord.at[name]] = this.factors[name];
    }
    this.slots.forEach((slot, index) => {
      if (!slot) return;
      const { texture, uvSet, offset, rotation, scale } = slot;
      const slotAt = at + MaterialRecord.words + index * SlotRecord.words;
      const [sin, cos] = [Math.sin(rotation), Math.cos(rotation)];
      u32[at + MaterialRecord.at.textures] |= 1 << index;
      u32[slotAt + SlotRecord.at.texture] = texture.address;
      u32[slotAt + SlotRecord.at.uvSet] = uvSet;
      f32.set([cos * scale[0], sin * scale[1], offset[0]], slotAt + SlotRecord.at.u);
      f32.set([-sin * scale[0], cos * scale[1], offset[1]], slotAt + SlotRecord.at.v);
    });
  }
}

function checkFactors(factors: Factors): Factors {
  const [red, green, blue, alpha = 1] = Array.from(checkNumbers('baseColor', factors.baseColor, 3, 4));
  checkNumber('metallic', factors.metallic, 0, 1);
  checkNumber('roughness', factors.roughness, 0, 1);
  checkNumber('normalScale', factors.normalScale);
  checkNumber('occlusionStrength', factors.occlusionStrength, 0, 1);
  checkNumber('alphaCutoff', factors.alphaCutoff, 0);
  checkNumber('lineWidth', factors.lineWidth, 0, MAX_WIDTH);
  checkNumber('pointSize', factors.pointSize, 0, MAX_WIDTH);
  checkChoice('alphaMode', factors.alphaMode, ALPHA_MODES);
  const emissive = Array.from(checkNumbers('emissive', factors.emissive, 3));
  return { ...factors, baseColor: [red, green, blue, alpha], emissive };
}

function checkSlot(name: TextureSlot, given: MaterialOptions[TextureSlot], store: SceneStore): Slot {
  if (!given) return undefined;
  const use: TextureUse<Texture> = given instanceof Texture ? { texture: given } : given;
  const texture = checkHandle(name, use.texture, Texture, store);
  if (!holdsColor(name) && texture.colorSpace === 'srgb') {
    throw invalid(`${name} holds data and not colour: create its texture with colorSpace 'linear'`);
  }
  return {
    texture,
    uvSet: checkInteger(`${name}.uvSet`, use.uvSet ?? 0, 0, 1) as 0 | 1,
    offset: Array.from(checkNumbers(`${name}.offset`, use.offset ?? [0, 0], 2)),
    rotation: checkNumber(`${name}.rotation`, use.rotation ?? 0),
    scale: Array.from(checkNumbers(`${name}.scale`, use.scale ?? [1, 1], 2)),
  };
}
