import type { Image, TextureOptions } from '../formats/model-data.js';
import type { Panorama } from '../formats/panorama.js';
import type { TiledImage } from '../formats/tiles.js';
import type { PackedMesh } from '../geometry/pack.js';
import type { StoredMesh } from '../geometry/stored-mesh.js';
import type { Size } from '../gpu/sizes.js';
import type { DecodedModel } from './model.js';
import type { SceneNode } from './node.js';

/** A URL, in Node a path too, or a file's bytes. */
export type Source = string | URL | Uint8Array | ArrayBuffer | Blob;

export interface Progress {
  /** Reading counts bytes, and decoding counts meshes and images, and a large mesh as several. */
  stage: 'reading' | 'decoding';
  done: number;
  /** 0 while it is not known. */
  total: number;
}

export interface LoadOptions {
  parent?: SceneNode;
  /** Which of the file's scenes to load. Default the one that the file names. */
  scene?: number;
  /** Where the file is, for a source given as bytes that refers to other files. */
  baseUrl?: string | URL;
  /** Files by relative path, as from a dropped folder. The source is one of the paths, and only these are read. */
  files?: ReadonlyMap<string, Blob>;
  /** In Node, lets a model read files outside its own folder tree, and from other hosts. Default false. */
  allowExternal?: boolean;
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** If there is room for all of textures of these sizes, holds it until the function that it returns is called. */
export type Reserve = (textures: Size[]) => (() => void) | undefined;

export interface DecodedImages {
  images: Size[];
  textures: { image: Image | TiledImage; options: TextureOptions }[];
}

/** Without `reserve`, only the small levels of images are kept. */
export type Loading<Options> = Options & { reserve?: Reserve };

/** Reads and decodes files. Decoded images are good only during `use`; errors from it name the file too. */
export interface Loader {
  /** How many tasks can run at once. */
  readonly workers: number;
  buildLevels(meshes: StoredMesh[], signal: AbortSignal): Promise<PackedMesh[]>;
  loadModel<T>(source: Source, options: Loading<LoadOptions>, use: (model: DecodedModel) => T | Promise<T>): Promise<T>;
  nextTask(): Promise<unknown>;
  /** Runs steps to their end, in short tasks. An abort takes effect between those. */
  inSlices(steps: Iterable<void>, signal: AbortSignal): Promise<void>;
  loadImage<T>(
    source: Source,
    options: Loading<TextureOptions>,
    signal: AbortSignal,
    use: (image: Image | TiledImage) => T,
  ): Promise<T>;
  loadPanorama<T>(source: Source, signal: AbortSignal, use: (panorama: Panorama) => T): Promise<T>;
  dispose(): void;
}
