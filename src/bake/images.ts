import { type BakedImage, toDifferences } from '../formats/baked/images.js';
import { imageSize, isLossy } from '../formats/images.js';
import { dropLostTextures } from '../formats/lost-textures.js';
import { isOpaque } from '../formats/mix-images.js';
import type { EncodedImage, ModelData, Pixels, TextureOptions } from '../formats/model-data.js';
import { excuseImage, type Images } from '../platform/images.js';
import { Turns } from '../platform/turns.js';
import type { ChunkWriter } from './chunk-writer.js';

/** Of the images that are being cut or encoded: six of 4096x4096. */
const MAX_TEXELS = 6 * 2 ** 24;
/** Colour has a sample for every texel, since channels often hold unrelated data. */
const JPEG = { quality: 92, chromaSubsampling: '4:4:4' };
const PNG = { adaptiveFiltering: true, compressionLevel: 4 };

/** Writes the tiles of a model's textures. `onDone` hears of each of its images. */
export async function bakeImages(
  { images, textures, materials, warnings }: ModelData,
  decoder: Images,
  writer: ChunkWriter,
  signal: AbortSignal,
  onDone: () => void,
): Promise<{ images: BakedImage[]; textures: ModelData['textures'] }> {
  const turns = new Turns(MAX_TEXELS);
  const bakeImage = async (encoded: EncodedImage, options: TextureOptions): Promise<BakedImage> => {
    const { label, bytes } = encoded;
    const size = imageSize(bytes);
    return turns.take(size.width * size.height, async () => {
      const { small, tiles } = await decoder.cut(encoded, options, signal);
      const isJpeg = isLossy(bytes);
      const extents = await Promise.all(tiles.map(async (tile) => writer.add(await encode(tile, isJpeg), 'image')));
      return { label, ...size, small: toDifferences(small), tiles: Float64Array.from(extents.flat()) };
    });
  };

  const baking: Promise<BakedImage | undefined>[] = [];
  const indices = images.map(() => new Map<string, number>());
  const renumbered = textures.map(({ image, options }) => {
    // Textures that differ only in their filters have the same tiles.
    const key = [options.colorSpace, options.wrapU, options.wrapV].join();
    if (!indices[image].has(key)) {
      const excuse = (error: unknown) => excuseImage(images[image], error, signal, warnings);
      indices[image].set(key, baking.push(bakeImage(images[image], options).catch(excuse)) - 1);
    }
    return { image: indices[image].get(key) as number, options };
  });
  await Promise.all(indices.map((own) => Promise.all([...own.values()].map((index) => baking[index])).then(onDone)));
  const baked: BakedImage[] = [];
  const places = (await Promise.all(baking)).map((image) => (image ? baked.push(image) - 1 : -1));
  const kept = renumbered.map(({ image, options }) =>
    places[image] < 0 ? undefined : { image: places[image], options },
  );
  return { images: baked, textures: dropLostTextures(materials, kept) };
}

async function encode(pixels: Pixels, mayLose: boolean): Promise<Uint8Array> {
  const { width, height, data } = pixels;
  const { default: sharp } = await import('sharp');
  const tile = sharp(data, { raw: { width, height, channels: 4 } });
  if (!isOpaque(pixels)) return tile.png(PNG).toBuffer();
  return (mayLose ? tile.removeAlpha().jpeg(JPEG) : tile.removeAlpha().png(PNG)).toBuffer();
}
