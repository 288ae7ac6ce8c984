// The parts of the two Emscripten decoders that are used. Neither comes with types.

declare module 'draco3dgltf/draco_decoder_gltf_nodejs.js' {
  interface Mesh {
    num_faces(): number;
    num_points(): number;
  }
  interface Attribute {
    ptr: number;
    num_components(): number;
  }
  interface Decoder {
    DecodeArrayToMesh(bytes: Uint8Array, length: number, mesh: Mesh): { ok(): boolean; error_msg(): string };
    GetAttributeByUniqueId(mesh: Mesh, id: number): Attribute;
    GetTrianglesUInt32Array(mesh: Mesh, bytes: number, pointer: number): boolean;
    GetAttributeDataArrayForAllPoints(
      mesh: Mesh,
      from: Attribute,
      type: number,
      bytes: number,
      pointer: number,
    ): boolean;
  }
  export interface DracoModule extends Record<`DT_${string}`, number> {
    Decoder: new () => Decoder;
    Mesh: new () => Mesh;
    HEAPU8: Uint8Array;
    _malloc(bytes: number): number;
    _free(pointer: number): void;
    destroy(object: Decoder | Mesh): void;
  }
  export default function create(options: { wasmBinary: Uint8Array }): Promise<DracoModule>;
}

declare module 'three/examples/jsm/libs/basis/basis_transcoder.js' {
  type Place = [level: number, layer: number, face: number, format: number];
  interface Ktx2File {
    isValid(): boolean;
    getWidth(): number;
    getHeight(): number;
    getLevels(): number;
    startTranscoding(): number;
    getImageTranscodedSizeInBytes(...place: Place): number;
    transcodeImage(into: Uint8Array, ...rest: [...Place, alphaOnly: number, first: number, second: number]): number;
    close(): void;
    delete(): void;
  }
  export interface BasisModule {
    initializeBasis(): void;
    KTX2File: new (bytes: Uint8Array) => Ktx2File;
  }
  export default function create(options: { wasmBinary: Uint8Array }): Promise<BasisModule>;
}
