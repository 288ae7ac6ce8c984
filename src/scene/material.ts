import { checkInteger, checkNumber, checkNumbers, invalid } from '../check.js';
import { ALPHA_MODES, type MaterialFactors } from '../formats/material-factors.js';
import { SLOT_CONTENTS, TEXTURE_SLOTS, type TextureSlot, type TextureUse } from '../formats/model-data.js';
import { Material as MaterialRecord, Physical, TextureSlot as SlotRecord, State } from './layout.js';
import { MaterialCode, type MaterialCodeOptions } from './material-code.js';
import { changeFactors, DEFAULT_FACTORS, physicalFields, usesAny } from './material-factors.js';
import type { MaterialShader } from './material-shader.js';
import { checkHandle, Shared } from './shared.js';
import type { SceneStore } from './store.js';
import { Texture } from './textures/texture.js';

/** A texture of null takes the slot's texture away. */
export type MaterialOptions = MaterialFactors &
  MaterialCodeOptions &
  Partial<Record<TextureSlot, Texture | TextureUse<Texture> | null>>;

type Slot = Required<TextureUse<Texture>> | undefined;
type Need = keyof SceneStore['needs'];

const FIRST_PHYSICAL_SLOT = TEXTURE_SLOTS.indexOf('specularTexture');

/** glTF's material, with Khronos's extensions. It is data on the GPU: more materials add no commands. */
export class Material extends Shared {
  /** @internal */
  readonly address: number;
  private factors = DEFAULT_FACTORS;
  private slots: Slot[] = [];
  /** What it has added to the store's `needs`. */
  private needs: Need[] = [];
  /** Its `Physical`, if it has one, and then its `TextureSlot`s. */
  private extra = { address: 0, quads: 0 };
  private readonly code: MaterialCode;
  /** Its shader, while it is transparent. */
  private layered: MaterialShader | undefined;

  /** @internal */
  constructor(store: SceneStore, options: MaterialOptions) {
    super(store, 'material');
    this.code = new MaterialCode(store);
    this.address = store.tables.allocate(MaterialRecord.quads);
    try {
      this.change(options);
    } catch (error) {
      this.free();
      throw error;
    }
    store.materials.set(this.address, this);
  }

  /** Changes the options that are given, and keeps the rest. */
  update(changes: MaterialOptions): void {
    const { state } = this.check();
    const { shader } = this.code;
    this.change(changes);
    // New code can have the id of the old, and views at rest must hear of it.
    if (this.code.shader !== shader) this.store.tables.touch(this.address, MaterialRecord.quads);
    if (this.state !== state) this.store.drawVersion++;
  }

  /** @internal */
  get state(): number {
    const { alphaMode, baseColor, doubleSided, unlit } = this.factors;
    return (
      (alphaMode === 'mask' ? State.MASKED : 0) |
      (alphaMode === 'blend' || this.transmits ? State.MASKED | State.LAYERED : 0) |
      (this.transmits || (alphaMode === 'blend' && (baseColor[3] < 1 || this.code.shader?.surface)) ? State.SHEER : 0) |
      (doubleSided ? State.TWO_SIDED : 0) |
      (unlit ? State.UNLIT : 0) |
      (this.code.bound > 0 ? State.DISPLACED : 0)
    );
  }

  /** @internal */
  protected free(): void {
    this.tally(this.slots, this.needs, -1);
    this.layerWith(undefined);
    this.code.dispose();
    this.store.materials.delete(this.address);
    this.freeExtra(this.extra);
    this.store.tables.free(this.address, MaterialRecord.quads);
  }

  private get transmits(): boolean {
    return this.factors.transmission > 0 && !this.factors.unlit;
  }

  /** Changes what is given, or throws and changes nothing. */
  private change(changes: MaterialOptions): void {
    const { store, slots: oldSlots, needs: oldNeeds, extra: oldExtra } = this;
    const factors = changeFactors(this.factors, changes);
    const slots = TEXTURE_SLOTS.map((name, i) =>
      changes[name] === undefined ? oldSlots[i] : checkSlot(name, changes[name], store),
    );
    const isPhysical = usesAny(factors) || slots.slice(FIRST_PHYSICAL_SLOT).some(Boolean);
    const quads = (isPhysical ? Physical.quads : 0) + slots.filter(Boolean).length * SlotRecord.quads;
    const extra = quads === oldExtra.quads ? oldExtra : { address: quads && store.tables.allocate(quads), quads };
    try {
      this.code.update(changes);
    } catch (error) {
      if (extra !== oldExtra) this.freeExtra(extra);
      throw error;
    }
    if (extra !== oldExtra) this.freeExtra(oldExtra);
    [this.factors, this.slots, this.extra] = [factors, slots, extra];
    this.needs = this.findNeeds();
    this.tally(slots, this.needs, 1);
    this.tally(oldSlots, oldNeeds, -1);
    this.layerWith(this.state & State.LAYERED ? this.code.shader : undefined);
    store.widest = Math.max(store.widest, factors.lineWidth, factors.pointSize);
    this.write(isPhysical);
  }

  private layerWith(shader: MaterialShader | undefined): void {
    if (this.layered) this.layered.layeredUsers--;
    if (shader) shader.layeredUsers++;
    this.layered = shader;
  }

  private freeExtra({ address, quads }: Material['extra']): void {
    if (quads > 0) this.store.tables.free(address, quads);
  }

  private findNeeds(): Need[] {
    const { factors, slots, state } = this;
    const has = (...names: TextureSlot[]) => names.some((name) => slots[TEXTURE_SLOTS.indexOf(name)]);
    const uses: Partial<Record<Need, boolean>> = {
      textures: slots.some(Boolean),
      normalMaps: has('normalTexture', 'clearcoatNormalTexture'),
      masks: (state & State.MASKED) !== 0,
      layers: (state & State.LAYERED) !== 0,
      specular:
        usesAny(factors, ['ior', 'specular', 'specularColor', 'specularGlossiness']) ||
        has('specularTexture', 'specularColorTexture'),
      clearcoat: factors.clearcoat > 0,
      sheen: usesAny(factors, ['sheenColor']),
      transmission: this.transmits,
      iridescence: factors.iridescence > 0,
      anisotropy: factors.anisotropy > 0,
    };
    return (Object.keys(uses) as Need[]).filter((need) => uses[need]);
  }

  private tally(slots: Slot[], needs: Need[], count: number): void {
    for (const slot of slots) slot?.texture.addUsers(count);
    for (const need of needs) this.store.needs[need] += count;
  }

  private write(isPhysical: boolean): void {
    const { factors, code, extra } = this;
    const { tables } = this.store;
    const slots = extra.address + (isPhysical ? Physical.quads : 0);
    const records = [extra, { address: this.address, quads: MaterialRecord.quads }];
    const before = records.map(({ address, quads }) => tables.u32.slice(address * 4, (address + quads) * 4));
    let textures = 0;
    let next = slots;
    for (const [index, slot] of this.slots.entries()) {
      if (!slot) continue;
      const { texture, uvSet, offset, rotation, scale } = slot;
      const [sin, cos] = [Math.sin(rotation), Math.cos(rotation)];
      const u = [cos * scale[0], sin * scale[1], offset[0]];
      const v = [-sin * scale[0], cos * scale[1], offset[1]];
      SlotRecord.write(tables, next, { u, v, uvSet, texture: texture.address });
      textures |= 1 << index;
      next += SlotRecord.quads;
    }
    if (isPhysical) Physical.write(tables, extra.address, physicalFields(factors));
    const {
      baseColor,
      emissive,
      alphaCutoff,
      normalScale,
      occlusionStrength,
      metallic,
      roughness,
      lineWidth,
      pointSize,
    } = factors;
    MaterialRecord.write(tables, this.address, { baseColor, emissive, alphaCutoff, normalScale, occlusionStrength });
    MaterialRecord.write(tables, this.address, { metallic, roughness, lineWidth, pointSize });
    MaterialRecord.write(tables, this.address, {
      state: this.state,
      shader: code.shader?.id ?? 0,
      params: code.params?.address ?? 0,
      displacementBound: code.bound,
      alphaMode: ALPHA_MODES.indexOf(factors.alphaMode),
      textures,
      slots,
      physical: isPhysical ? extra.address : 0,
    });
    for (const [i, { address, quads }] of records.entries())
      if (before[i].some((word, at) => word !== tables.u32[address * 4 + at])) tables.touch(address, quads);
  }
}

function checkSlot(name: TextureSlot, given: MaterialOptions[TextureSlot], store: SceneStore): Slot {
  if (!given) return undefined;
  const use: TextureUse<Texture> = given instanceof Texture ? { texture: given } : given;
  const texture = checkHandle(name, use.texture, Texture, store);
  if (!SLOT_CONTENTS[name] && texture.colorSpace === 'srgb') {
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
