import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { afterAll } from 'vitest';
import { quadrantsImage } from './pictures.js';

/** Returns a function that writes a file in a folder that lasts for the test file, and gives its path. */
export function useFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'drawless-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return (name, content) => {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    const isBytes = typeof content === 'string' || content instanceof Uint8Array;
    if (content !== undefined) writeFileSync(path, isBytes ? content : JSON.stringify(content));
    return path;
  };
}

export function dataUri(bytes) {
  return `data:application/octet-stream;base64,${Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString('base64')}`;
}

export function encodeImage(format, { width, height, data } = quadrantsImage()) {
  return sharp(data, { raw: { width, height, channels: 4 } })
    .toFormat(format, format === 'png' ? {} : { lossless: true, quality: 100 })
    .toBuffer();
}

/** Adds an accessor with a buffer of its own, and returns its index. */
export function addAccessor(json, array, type, more) {
  const componentType = { Int8Array: 5120, Uint8Array: 5121, Int16Array: 5122, Uint16Array: 5123, Float32Array: 5126 }[
    array.constructor.name
  ];
  const buffer = json.buffers.push({ uri: dataUri(array), byteLength: array.byteLength }) - 1;
  const bufferView = json.bufferViews.push({ buffer, byteLength: array.byteLength }) - 1;
  const count = array.length / ({ SCALAR: 1, MAT4: 16 }[type] ?? Number(type.at(-1)));
  return json.accessors.push({ bufferView, componentType, type, count, ...more }) - 1;
}

/** A glTF of an unlit green quad from -1 to 1 or, given an image's URI, one with that texture. */
export function quadGltf(imageUri) {
  const pbrMetallicRoughness = imageUri ? { baseColorTexture: { index: 0 } } : { baseColorFactor: [0, 1, 0, 1] };
  const json = {
    asset: { version: '2.0' },
    extensionsUsed: ['KHR_materials_unlit'],
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0, name: 'quad' }],
    materials: [{ pbrMetallicRoughness, extensions: { KHR_materials_unlit: {} } }],
    ...(imageUri && { textures: [{ source: 0 }], images: [{ uri: imageUri }] }),
    buffers: [],
    bufferViews: [],
    accessors: [],
  };
  const bounds = { min: [-1, -1, 0], max: [1, 1, 0] };
  const POSITION = addAccessor(json, Float32Array.of(-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0), 'VEC3', bounds);
  const TEXCOORD_0 = addAccessor(json, Float32Array.of(0, 1, 1, 1, 1, 0, 0, 0), 'VEC2');
  const indices = addAccessor(json, Uint16Array.of(0, 1, 2, 0, 2, 3), 'SCALAR');
  json.meshes = [{ primitives: [{ attributes: { POSITION, TEXCOORD_0 }, indices, material: 0 }] }];
  return json;
}

/** The textured quad as a GLB, written by glTF-Transform with one kind of compression. */
export async function compressedQuad(kind) {
  const { NodeIO } = await import('@gltf-transform/core');
  const extensions = await import('@gltf-transform/extensions');
  const { MeshoptEncoder } = await import('meshoptimizer/encoder');
  const { default: draco } = await import('draco3dgltf');
  await MeshoptEncoder.ready;
  const encoders = { 'meshopt.encoder': MeshoptEncoder, 'draco3d.encoder': await draco.createEncoderModule() };
  const io = new NodeIO().registerExtensions(extensions.ALL_EXTENSIONS).registerDependencies(encoders);
  const json = quadGltf(dataUri(await encodeImage('png')));
  json.images[0].mimeType = 'image/png';
  const document = await io.readJSON({ json, resources: {} });
  const [buffer, ...others] = document.getRoot().listBuffers();
  for (const accessor of document.getRoot().listAccessors()) accessor.setBuffer(buffer);
  for (const other of others) other.dispose();
  const compression = { draco: extensions.KHRDracoMeshCompression, meshopt: extensions.EXTMeshoptCompression }[kind];
  if (compression) document.createExtension(compression).setRequired(true);
  return io.writeBinary(document);
}

/** A GLB as far as the start of its binary chunk. */
export function glbOf(json, binaryBytes = 0) {
  const description = Buffer.from(JSON.stringify(json));
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const header = words(0x46546c67, 2, 28 + description.length + binaryBytes, description.length, 0x4e4f534a);
  return Buffer.concat([header, description, words(binaryBytes, 0x004e4942)]);
}
