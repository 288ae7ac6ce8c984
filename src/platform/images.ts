import { DrawlessError, locateInFile, within } from '../errors.js';
import { checkedSize, imageFormat } from '../formats/images.js';
import { dropLostTextures, isLoss, lossWarning } from '../formats/lost-textures.js';
import type { Cuts } from '../formats/mips.js';
import type { EncodedImage, Image, ModelData, Pixels, TextureOptions } from '../formats/model-data.js';
import { smallLevelOf, type TiledImage } from '../formats/tiles.js';

import type { DecodedImages, Reserve } from '../scene/loader.js';
import type { Platform } from './platform.js';
import { Turns } from './turns.js';
import type { WorkerPool } from './worker-pool.js';

/** Of the images that are being cut: four of 4096x4096. */
const MAX_TEXELS = 2 ** 26;
/** In one task: about a millisecond's worth. */
const COPIED_BYTES = 2 ** 21;

/** Decodes the images of files: all at once if they fit the budget, and otherwise a few at a time, as tiles are wanted. */
export class Images {
  private readonly turns = new Turns(MAX_TEXELS);
  private readonly lifetime = new AbortController();
  private started: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly platform: Platform,
    private readonly pool: WorkerPool,
  ) {}

  /** The signal must abort when the load ends, which frees the pixels. `onDone` hears of each image. */
  async open(
    { images, textures, materials, warnings }: Pick<ModelData, 'images' | 'textures' | 'materials' | 'warnings'>,
    file: string,
    signal: AbortSignal,
    reserve?: Reserve,
    onDone?: () => void,
  ): Promise<DecodedImages> {
    signal.throwIfAborted();
    const sizes = images.map(({ label, bytes }) =>
      label ? within(label, () => checkedSize(bytes)) : checkedSize(bytes),
    );

    const release = reserve?.(textures.map(({ image }) => sizes[image]));
    const wholes: Promise<Image>[] = [];
    const free = () => {
      release?.();
      for (const decoding of wholes) decoding.then(close).catch(() => {});
    };
    signal.addEventListener('abort', free, { once: true });
    const opened: (DecodedImages['textures'][number] | undefined)[] = textures.map(() => undefined);
    const users = images.map((): number[] => []);
    for (const [i, { image }] of textures.entries()) users[image].push(i);
    const openImage = async (encoded: EncodedImage, index: number) => {
      if (release) wholes[index] = this.decode(encoded, signal);
      const whole = await wholes[index];
      for (const i of users[index]) {
        const { options } = textures[i];
        const first = whole ?? (await this.cut(encoded, options, signal, () => [])).small;
        const { width, height } = whole ?? sizes[index];
        const read = this.readerOf(encoded, options, file);
        const readFirst = this.firstReaderOf(encoded, options, whole !== undefined);
        const tiled = { width, height, first, readFirst, isBatched: true, read };
        opened[i] = { image: smallLevelOf(tiled) > 0 ? tiled : first, options };
      }
    };
    await Promise.all(
      images.map((encoded, index) =>
        openImage(encoded, index)
          .catch((error) => excuseImage(encoded, error, signal, warnings))
          .then(onDone),
      ),
    );
    return { images: sizes, textures: dropLostTextures(materials, opened) };
  }

  /** Waits its turn, and only when the image is decoded calls `choose` for the tiles to cut. Default all. */
  cut(encoded: EncodedImage, options: TextureOptions, signal: AbortSignal, choose?: () => number[]): Promise<Cuts> {
    const { width, height } = checkedSize(encoded.bytes);
    return this.turns.take(width * height, async () => {
      const image = await this.decode(encoded, signal);
      try {
        if (image.width !== width || image.height !== height)
          throw new DrawlessError('invalid-file', 'its size is not the one that its header gives');
        const own = 'data' in image ? { ...image, data: await this.copy(image.data, signal) } : image;
        const given = 'data' in own ? [own.data.buffer as ArrayBuffer] : [];
        return await this.pool.run('cutImage', { image: own, options, indices: choose?.(), given }, signal);
      } finally {
        close(image);
      }
    });
  }

  dispose(): void {
    this.lifetime.abort();
  }

  private async decode({ bytes, mix, others = [] }: EncodedImage, signal: AbortSignal): Promise<Image> {
    if (!mix) return this.decodeFile(bytes, signal);
    const images: Image[] = [];
    try {
      for (const each of [bytes, ...others]) images.push(await this.decodeFile(each, signal));
      return await this.pool.run('mixImages', { images, mix }, signal);
    } finally {
      images.forEach(close);
    }
  }

  private async decodeFile(bytes: Uint8Array, signal: AbortSignal): Promise<Image> {
    // Starting on an image copies it, so each gets a task of its own.
    this.started = this.started.then(() => this.platform.nextTask());
    await this.started;
    signal.throwIfAborted();
    checkedSize(bytes);
    if (imageFormat(bytes) === 'ktx2') return this.pool.run('transcodeKtx2', bytes, signal);
    return this.platform.decodeImage(bytes);
  }

  /** A decoder's own memory cannot be handed to a worker, and to copy it all at once would hold up a frame. */
  private async copy(bytes: Pixels['data'], signal: AbortSignal): Promise<Uint8Array> {
    const copy = new Uint8Array(bytes.length);
    for (let at = 0; at < bytes.length; at += COPIED_BYTES) {
      copy.set(bytes.subarray(at, at + COPIED_BYTES), at);
      await this.platform.nextTask();
      signal.throwIfAborted();
    }
    return copy;
  }

  private firstReaderOf(encoded: EncodedImage, options: TextureOptions, isWhole: boolean): TiledImage['readFirst'] {
    return async (signal) =>
      isWhole ? this.decode(encoded, signal) : (await this.cut(encoded, options, signal, () => [])).small;
  }

  /** All tiles that are asked for until the image is decoded share that decoding. */
  private readerOf(encoded: EncodedImage, options: TextureOptions, file: string): TiledImage['read'] {
    const { label } = encoded;
    let open: { indices: number[]; waiting: number; abort: AbortController; cuts: Promise<Cuts> } | undefined;
    const start = () => {
      const [indices, abort] = [[] as number[], new AbortController()];
      const end = () => {
        if (open?.indices === indices) open = undefined;
        return indices;
      };
      const signal = AbortSignal.any([abort.signal, this.lifetime.signal]);
      return { indices, waiting: 0, abort, cuts: this.cut(encoded, options, signal, end).finally(end) };
    };
    return async (index, signal) => {
      if (!open || open.abort.signal.aborted) open = start();
      const batch = open;
      const at = batch.indices.push(index) - 1;
      batch.waiting++;
      const leave = () => --batch.waiting || batch.abort.abort();
      signal.addEventListener('abort', leave);
      try {
        return (await batch.cuts).tiles[at];
      } catch (error) {
        throw locateInFile(label ? `${file}: ${label}` : file, error);
      } finally {
        signal.removeEventListener('abort', leave);
      }
    };
  }
}

/** Turns an image's failure into a warning if the model can show without it, and else throws it with its label. */
export function excuseImage(
  { label, isOptional }: EncodedImage,
  error: unknown,
  signal: AbortSignal,
  warnings: string[],
): undefined {
  const located = label ? locateInFile(label, error) : error;
  if (!isOptional || signal.aborted || !isLoss(located)) throw located;
  if (!warnings.includes(lossWarning(located))) warnings.push(lossWarning(located));
}

function close(image: Image): void {
  if ('close' in image) image.close();
}
