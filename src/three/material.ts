import type { Material, MaterialOptions, Texture, TextureUse } from 'drawless';
import { BackSide, type Color, DoubleSide, TangentSpaceNormalMap } from 'three/webgpu';
import type { Library } from './library.js';
import { type AnyMaterial, shadingOf } from './material-kinds.js';
import type { Style } from './mesh-data.js';
import { refusalOf, refuse } from './notice.js';
import { imageOf, keyOf, placementOf, samplingOf, seeTexture } from './texture.js';
import { Watch } from './watch.js';

type MapName = 'map' | 'emissiveMap' | 'roughnessMap' | 'metalnessMap' | 'normalMap' | 'aoMap';

/** All of a material that bears on how its objects are built. */
export interface Traits extends Style {
  visible: boolean;
  isLit: boolean;
  isEmissive: boolean;
  hasMap: boolean;
  /** Whether Drawless reads the normal map as three.js does, on a mesh with tangents and on one without. */
  suitsTangents: boolean;
  suitsNoTangents: boolean;
}

/** three.js discards at exactly `alphaTest`, and Drawless keeps that. */
const JUST_ABOVE = 1 + 1e-5;

/** Drawless's material for one of three.js's, which it follows. */
export class MaterialCopy {
  /** Grows whenever objects must be built again, which a new colour or texture does not need. */
  revision = 0;
  reason: string | undefined;
  /** Undefined while there is a reason. */
  made: { material: Material; traits: Traits } | undefined;
  private textureKeys: string[] = [];
  private readonly watch = new Watch();
  private checkedAt = -1;

  constructor(
    private readonly library: Library,
    readonly source: AnyMaterial,
  ) {}

  check(): void {
    if (this.checkedAt === this.library.walks) return;
    this.checkedAt = this.library.walks;
    if (!this.hasChanged()) return;
    const outline = () => JSON.stringify([this.reason, this.made?.traits]);
    const before = outline();
    this.releaseTextures();
    this.reason = refusalOf(() => this.copy());
    if (this.reason) this.dispose();
    if (outline() !== before) this.revision++;
  }

  dispose(): void {
    this.made?.material.dispose();
    this.made = undefined;
    this.releaseTextures();
  }

  private releaseTextures(): void {
    for (const key of this.textureKeys.splice(0)) this.library.textures.release(key);
  }

  /** Members that are not listed are read again on `needsUpdate`. */
  private hasChanged(): boolean {
    const { watch, source } = this;
    watch.see(source.version);
    watch.see(source.visible);
    watch.see(source.transparent);
    watch.see(source.opacity);
    watch.see(source.alphaTest);
    watch.see(source.side);
    watch.see(source.wireframe);
    watch.see(source.blending);
    watch.see(source.depthTest);
    watch.see(source.depthWrite);
    watch.see(source.colorWrite);
    watch.see(source.polygonOffset);
    watch.see(source.roughness);
    watch.see(source.metalness);
    watch.see(source.shininess);
    watch.see(source.ior);
    watch.see(source.specularIntensity);
    watch.see(source.emissiveIntensity);
    watch.see(source.aoMapIntensity);
    watch.see(source.normalScale?.x);
    watch.see(source.normalScale?.y);
    watch.see(this.library.hasFog && !source.fog);
    seeColor(watch, source.color);
    seeColor(watch, source.emissive);
    seeColor(watch, source.specular);
    seeTexture(watch, source.map);
    seeTexture(watch, source.emissiveMap);
    seeTexture(watch, source.roughnessMap);
    seeTexture(watch, source.metalnessMap);
    seeTexture(watch, source.normalMap);
    seeTexture(watch, source.aoMap);
    return watch.changed();
  }

  private copy(): void {
    const { source, library } = this;
    const shading = shadingOf(source);
    if (library.hasFog && !source.fog) refuse('its material ignores the fog');
    if (shading === 'unlit' && source.aoMap) refuse('its material is unlit and has aoMap');
    const emissive = source.emissive?.toArray().map((value) => value * (source.emissiveIntensity ?? 1)) ?? [0, 0, 0];
    const options: MaterialOptions = {
      baseColor: [...(source.color?.toArray() ?? [1, 1, 1]), source.opacity],
      emissive,
      metallic: saturate(source.metalness ?? 0),
      roughness: saturate(source.roughness ?? 1),
      normalScale: source.normalScale?.x,
      occlusionStrength: source.aoMap ? source.aoMapIntensity : 1,
      alphaMode: source.alphaTest > 0 ? 'mask' : 'opaque',
      alphaCutoff: Math.max(source.alphaTest, 0) * JUST_ABOVE,
      doubleSided: source.side === DoubleSide,
      unlit: shading === 'unlit',
      baseColorTexture: this.use('map'),
      emissiveTexture: this.use('emissiveMap'),
      metallicRoughnessTexture: this.useMetallicRoughness(),
      normalTexture: this.use('normalMap'),
      occlusionTexture: this.use('aoMap'),
      ...library.lights.codeFor(shading, source),
    };
    const traits: Traits = {
      visible: source.visible,
      isLit: shading !== 'unlit',
      isEmissive: emissive.some(Boolean),
      hasMap: !!source.map,
      hasNormals: shading !== 'unlit' && !source.flatShading,
      hasColors: source.vertexColors,
      isBackSide: source.side === BackSide,
      ...normalMapTraits(source),
    };
    this.made?.material.update(options);
    this.made = { material: this.made?.material ?? library.scene.createMaterial(options), traits };
  }

  private use(name: MapName): TextureUse<Texture> | null {
    const source = this.source[name];
    if (!source) return null;
    const { textures, scene } = this.library;
    const [image, placement, key] = [imageOf(name, source), placementOf(name, source), keyOf(source)];
    const texture = textures.acquire(key, () => scene.createTexture(image, samplingOf(source)));
    this.textureKeys.push(key);
    return { texture, ...placement };
  }

  /** Drawless has one texture for both, which will also do where the factor that has no map is zero. */
  private useMetallicRoughness(): TextureUse<Texture> | null {
    const { roughness, metalness } = this.source;
    const rough = roughness ? this.use('roughnessMap') : undefined;
    const metal = metalness ? this.use('metalnessMap') : undefined;
    if (rough === undefined || metal === undefined) return rough ?? metal ?? null;
    const placement = (use: typeof rough) => JSON.stringify({ ...use, texture: undefined });
    if (rough?.texture !== metal?.texture || placement(rough) !== placement(metal))
      refuse('its roughnessMap and metalnessMap are not one texture');
    return rough;
  }
}

/** Without tangents, three.js's green follows the untransformed v, and Drawless's goes up the image. */
function normalMapTraits(material: AnyMaterial): Pick<Traits, 'suitsTangents' | 'suitsNoTangents'> {
  const { normalMap, normalScale, normalMapType, side } = material;
  if (!normalMap || !normalScale) return { suitsTangents: true, suitsNoTangents: true };
  if (normalMapType !== TangentSpaceNormalMap || side === BackSide)
    refuse('its normalMap is in object space, or on a BackSide');
  const { rotation, scale, uvSet } = placementOf('normalMap', normalMap);
  return {
    suitsTangents: normalScale.y === normalScale.x,
    suitsNoTangents: rotation === 0 && uvSet === 0 && normalScale.y === normalScale.x * -Math.sign(scale[1]),
  };
}

function seeColor(watch: Watch, color: Color | undefined): void {
  if (!color) return;
  watch.see(color.r);
  watch.see(color.g);
  watch.see(color.b);
}

function saturate(value: number): number {
  return Math.min(Math.max(value, 0), 1);
}
