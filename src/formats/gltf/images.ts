import { within } from '../../errors.js';
import { imageFormat } from '../images.js';
import type { OpenUri } from '../input.js';
import { dropLostTextures, isLoss, lossWarning } from '../lost-textures.js';
import type { EncodedImage, MaterialData, ModelData } from '../model-data.js';
import type { Accessors } from './accessors.js';
import { broken, entry, type Json } from './document.js';
import type { TextureList } from './materials.js';

/** Reads the images that are used. The materials lose those whose files are missing, and `warnings` name them. */
export async function readImages(
  json: Json,
  list: TextureList,
  materials: MaterialData[],
  accessors: Accessors,
  openUri: OpenUri,
  warnings: string[],
): Promise<Pick<ModelData, 'images' | 'textures'>> {
  const readImage = async (index: number): Promise<EncodedImage | string> => {
    const { uri, bufferView } = entry(json.images, index, 'image');
    const label = `image ${index}`;
    if (uri === undefined) {
      if (bufferView === undefined) throw broken(`${label} has neither a uri nor a bufferView`);
      const bytes = accessors.bytesOf(bufferView);
      within(label, () => accessors.allowance.spend(bytes.length));
      return { label, bytes: new Uint8Array(bytes) };
    }
    const reading = openUri(uri).then((file) => file.rest());
    if (uri.startsWith('data:')) return { label, bytes: await reading };
    try {
      const bytes = await reading;
      within(uri, () => imageFormat(bytes));
      return { label: uri, bytes, isOptional: true };
    } catch (error) {
      if (isLoss(error)) return lossWarning(error);
      throw error;
    }
  };

  const images: EncodedImage[] = [];
  const places = (await Promise.all(list.images.map(readImage))).map((found) => {
    if (typeof found !== 'string') return images.push(found) - 1;
    warnings.push(found);
    return -1;
  });
  const textures = list.textures.map(({ image, options }) =>
    places[image] < 0 ? undefined : { image: places[image], options },
  );
  return { images, textures: dropLostTextures(materials, textures) };
}
