// A three.js texture as Drawless's image, sampling and transform.
import type { Image, TextureOptions, TextureUse } from 'drawless';
import {
  ClampToEdgeWrapping,
  LinearFilter,
  LinearMipmapLinearFilter,
  LinearMipmapNearestFilter,
  MirroredRepeatWrapping,
  NearestFilter,
  NearestMipmapLinearFilter,
  NearestMipmapNearestFilter,
  RepeatWrapping,
  RGBAFormat,
  SRGBColorSpace,
  type Texture,
  UnsignedByteType,
} from 'three/webgpu';
import { refuse } from './notice.js';
import type { Watch } from './watch.js';

const WRAPS = {
  [RepeatWrapping]: 'repeat',
  [ClampToEdgeWrapping]: 'clamp',
  [MirroredRepeatWrapping]: 'mirror',
} as const;
/** The filter within a level, and that between levels. */
const FILTERS = {
  [NearestFilter]: ['nearest', 'none'],
  [LinearFilter]: ['linear', 'none'],
  [NearestMipmapNearestFilter]: ['nearest', 'nearest'],
  [NearestMipmapLinearFilter]: ['nearest', 'linear'],
  [LinearMipmapNearestFilter]: ['linear', 'nearest'],
  [LinearMipmapLinearFilter]: ['linear', 'linear'],
} as const;
const OTHER_KINDS =
  /^is(Compressed|Video|HTML|External|Storage|Framebuffer|RenderTarget|Depth|Cube|DataArray|Data3D)\w*Texture$/;
const SHEAR_TOLERANCE = 1e-6;

export function seeTexture(watch: Watch, texture: Texture | null | undefined): void {
  watch.see(texture);
  if (!texture) return;
  if (texture.matrixAutoUpdate) texture.updateMatrix();
  watch.see(texture.version);
  watch.see(texture.channel);
  for (const element of texture.matrix.elements) watch.see(element);
}

export function imageOf(name: string, texture: Texture): Image {
  const kind = Object.entries(texture).find(([key, value]) => value === true && OTHER_KINDS.test(key));
  if (kind) refuse(`its ${name} is a ${kind[0].slice(2)}`);
  if (texture.format !== RGBAFormat || texture.type !== UnsignedByteType) refuse(`its ${name} is not 8-bit RGBA`);
  if (texture.premultiplyAlpha) refuse(`its ${name} has premultiplyAlpha`);
  if (texture.mipmaps.length > 0) refuse(`its ${name} has mipmaps of its own`);
  // Drawless copies an image element or a canvas as it does a bitmap.
  const image = texture.image as (Image & { complete?: boolean }) | null;
  return image && texture.version > 0 && image.complete !== false ? image : refuse(`its ${name} has not loaded`);
}

export function samplingOf(texture: Texture): TextureOptions {
  const [minFilter, mipFilter] = FILTERS[texture.minFilter];
  return {
    colorSpace: texture.colorSpace === SRGBColorSpace ? 'srgb' : 'linear',
    wrapU: WRAPS[texture.wrapS],
    wrapV: WRAPS[texture.wrapT],
    magFilter: FILTERS[texture.magFilter][0],
    minFilter,
    mipFilter: texture.generateMipmaps ? mipFilter : 'none',
  };
}

/** Equal for textures that can share one copy, such as clones with transforms of their own. */
export function keyOf(texture: Texture): string {
  return [texture.source.uuid, texture.source.version, ...Object.values(samplingOf(texture))].join();
}

/** `flipY` becomes part of the transform, so that the image is copied as it is. */
export function placementOf(
  name: string,
  { matrix, flipY, channel }: Texture,
): Required<Omit<TextureUse<never>, 'texture'>> {
  if (channel !== 0 && channel !== 1) refuse(`its ${name} uses channel ${channel}`);
  const m = matrix.elements;
  const sign = flipY ? -1 : 1;
  const rotation = Math.atan2(-sign * m[1], m[0]);
  const [sin, cos] = [Math.sin(rotation), Math.cos(rotation)];
  const scale = [Math.hypot(m[0], m[1]), m[3] * sin + sign * m[4] * cos];
  // three.js scales after it rotates, and Drawless before.
  if (Math.abs(m[3] * cos - sign * m[4] * sin) > SHEAR_TOLERANCE * Math.abs(scale[1]))
    refuse(`its ${name} is both rotated and unevenly repeated`);
  return { uvSet: channel, offset: [m[6], flipY ? 1 - m[7] : m[7]], rotation, scale };
}
