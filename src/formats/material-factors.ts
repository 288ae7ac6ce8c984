// The numbers of a material: what each means, its default and its range.
export const ALPHA_MODES = ['opaque', 'mask', 'blend'] as const;

/** The numbers of glTF's metallic-roughness material. Each multiplies its texture, if there is one. */
export interface CoreFactors {
  /** Linear RGB or RGBA. Default white. */
  baseColor?: ArrayLike<number>;
  /** Linear RGB. Default black. */
  emissive?: ArrayLike<number>;
  /** Default 0. */
  metallic?: number;
  /** Default 0.6. */
  roughness?: number;
  normalScale?: number;
  occlusionStrength?: number;
  /** Default 'opaque'. */
  alphaMode?: (typeof ALPHA_MODES)[number];
  /** Default 0.5. */
  alphaCutoff?: number;
  doubleSided?: boolean;
  unlit?: boolean;
  /** In pixels. Both default to 1. */
  lineWidth?: number;
  pointSize?: number;
}

/** The numbers of Khronos's material extensions. At their defaults they leave the core material as it is. */
export interface PhysicalFactors {
  /** The index of refraction: at least 1, or 0 for a surface that reflects fully at every angle. Default 1.5. */
  ior?: number;
  /** The strength and tint of what a non-metal reflects. Default 1 and white. */
  specular?: number;
  specularColor?: ArrayLike<number>;
  /** A varnish over the rest. Default 0. */
  clearcoat?: number;
  clearcoatRoughness?: number;
  clearcoatNormalScale?: number;
  /** The glow of cloth at grazing angles. Default black. */
  sheenColor?: ArrayLike<number>;
  sheenRoughness?: number;
  /** The share of the light that passes through, in place of being scattered. Default 0. */
  transmission?: number;
  /** In the mesh's units. The default, 0, is a thin wall, which does not bend light. */
  thickness?: number;
  /** White light has this colour after `attenuationDistance` inside, in the world's units. Default white and Infinity. */
  attenuationColor?: ArrayLike<number>;
  attenuationDistance?: number;
  /** How far refraction parts colours: 20 over the Abbe number. Default 0. */
  dispersion?: number;
  /** The strength of a thin film's colours. Default 0. */
  iridescence?: number;
  /** Default 1.3. */
  iridescenceIor?: number;
  /** In nanometres, where its texture is 0 and 1. Without a texture the second counts. Default 100 and 400. */
  iridescenceThickness?: ArrayLike<number>;
  /** Stretches highlights along the tangent. Default 0. */
  anisotropy?: number;
  /** In radians, from the tangent towards the bitangent. */
  anisotropyRotation?: number;
  /** Specular RGB and glossiness, in place of `metallic` and `roughness`. `baseColor` is then the diffuse colour. */
  specularGlossiness?: ArrayLike<number> | null;
}

export type MaterialFactors = CoreFactors & PhysicalFactors;

export const CORE_DEFAULTS: Required<CoreFactors> = {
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

export const PHYSICAL_DEFAULTS: Required<PhysicalFactors> = {
  ior: 1.5,
  specular: 1,
  specularColor: [1, 1, 1],
  clearcoat: 0,
  clearcoatRoughness: 0,
  clearcoatNormalScale: 1,
  sheenColor: [0, 0, 0],
  sheenRoughness: 0,
  transmission: 0,
  thickness: 0,
  attenuationColor: [1, 1, 1],
  attenuationDistance: Infinity,
  dispersion: 0,
  iridescence: 0,
  iridescenceIor: 1.3,
  iridescenceThickness: [100, 400],
  anisotropy: 0,
  anisotropyRotation: 0,
  specularGlossiness: null,
};

export interface FactorRange {
  min?: number;
  max?: number;
  /** For an array, how long it can be. */
  lengths?: number[];
  /** One more value that is allowed. */
  or?: number | null;
}

export type NumericFactor = Exclude<keyof MaterialFactors, 'alphaMode' | 'doubleSided' | 'unlit'>;

const UNIT = { min: 0, max: 1 };
const PIXELS = { min: 0, max: 256 };

export const FACTOR_RANGES: Record<NumericFactor, FactorRange> = {
  baseColor: { lengths: [3, 4] },
  emissive: { lengths: [3] },
  metallic: UNIT,
  roughness: UNIT,
  normalScale: {},
  occlusionStrength: UNIT,
  alphaCutoff: { min: 0 },
  lineWidth: PIXELS,
  pointSize: PIXELS,
  ior: { min: 1, or: 0 },
  specular: UNIT,
  specularColor: { min: 0, lengths: [3] },
  clearcoat: UNIT,
  clearcoatRoughness: UNIT,
  clearcoatNormalScale: {},
  sheenColor: { ...UNIT, lengths: [3] },
  sheenRoughness: UNIT,
  transmission: UNIT,
  thickness: { min: 0 },
  attenuationColor: { ...UNIT, lengths: [3] },
  // The least keeps absorption within a float.
  attenuationDistance: { min: 1e-30, or: Infinity },
  dispersion: { min: 0 },
  iridescence: UNIT,
  iridescenceIor: { min: 1 },
  iridescenceThickness: { min: 0, lengths: [2] },
  anisotropy: UNIT,
  anisotropyRotation: {},
  specularGlossiness: { ...UNIT, lengths: [4], or: null },
};
