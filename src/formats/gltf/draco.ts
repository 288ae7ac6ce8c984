import createDecoder, { type DracoModule } from 'draco3dgltf/draco_decoder_gltf_nodejs.js';
import { DrawlessError } from '../../errors.js';

import type { MeshSource, VertexArray } from '../model-data.js';
import { readWasm } from '../wasm.js';
import { arrayFor, toFloats } from './components.js';
import { broken } from './document.js';

const DATA_TYPES = {
  5120: 'DT_INT8',
  5121: 'DT_UINT8',
  5122: 'DT_INT16',
  5123: 'DT_UINT16',
  5125: 'DT_UINT32',
  5126: 'DT_FLOAT32',
} as const;

let loading: Promise<DracoModule> | undefined;

/** Decodes KHR_draco_mesh_compression's data to a list of triangles. */
export async function decodeDraco({
  bytes,
  attributes,
}: NonNullable<MeshSource['draco']>): Promise<MeshSource['data']> {
  loading ??= readWasm(new URL('./draco.wasm', import.meta.url)).then((wasmBinary) => createDecoder({ wasmBinary }));
  const draco = await loading;
  const decoder = new draco.Decoder();
  const mesh = new draco.Mesh();
  const copyOut = (byteLength: number, write: (pointer: number) => boolean) => {
    const pointer = draco._malloc(byteLength);
    const copy = pointer && write(pointer) ? draco.HEAPU8.slice(pointer, pointer + byteLength).buffer : undefined;
    draco._free(pointer);
    if (!copy) throw broken('its Draco data does not match its accessors');
    return copy;
  };
  try {
    const status = decoder.DecodeArrayToMesh(bytes, bytes.length, mesh);
    if (!status.ok()) throw broken(`its Draco data is broken (${status.error_msg()})`);
    const indexBytes = mesh.num_faces() * 12;
    const data: MeshSource['data'] = {
      indices: new Uint32Array(copyOut(indexBytes, (to) => decoder.GetTrianglesUInt32Array(mesh, indexBytes, to))),
    };
    for (const [name, format] of Object.entries(attributes)) {
      const attribute = decoder.GetAttributeByUniqueId(mesh, format.id);
      if (!attribute.ptr) throw broken(`its Draco data has no attribute ${format.id}`);
      const Type = arrayFor(format.componentType);
      const type = draco[DATA_TYPES[format.componentType as keyof typeof DATA_TYPES]];
      const size = mesh.num_points() * attribute.num_components() * Type.BYTES_PER_ELEMENT;
      const values = copyOut(size, (to) => decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, type, size, to));
      data[name as VertexArray] = toFloats(new Type(values), format);
    }
    return data;
  } catch (error) {
    if (error instanceof DrawlessError) throw error;
    // A decoder that has aborted cannot be used again.
    loading = undefined;
    throw broken('its Draco data is broken, or too large to decode');
  } finally {
    if (loading) for (const object of [mesh, decoder]) draco.destroy(object);
  }
}
