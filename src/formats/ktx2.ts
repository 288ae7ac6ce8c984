import createTranscoder, { type BasisModule } from 'three/examples/jsm/libs/basis/basis_transcoder.js';
import { DrawlessError } from '../errors.js';
import type { ImagePixels } from './model-data.js';
import { readWasm } from './wasm.js';

/** The transcoder's number for uncompressed RGBA, which is what the atlas holds. */
const RGBA32 = 13;

let loading: Promise<BasisModule> | undefined;

/** Transcodes a Basis Universal (ETC1S or UASTC) KTX2 file, with the mip levels that it has. */
export async function transcodeKtx2(bytes: Uint8Array): Promise<ImagePixels> {
  loading ??= readWasm(new URL('./basis.wasm', import.meta.url)).then(async (wasmBinary) => {
    const basis = await createTranscoder({ wasmBinary });
    basis.initializeBasis();
    return basis;
  });
  const file = new (await loading).KTX2File(bytes);
  try {
    if (!file.isValid() || !file.startTranscoding()) {
      throw new DrawlessError('invalid-file', 'the KTX2 image is broken, or is not ETC1S or UASTC');
    }
    const [data, ...mips] = Array.from({ length: Math.max(file.getLevels(), 1) }, (_, level) => {
      const pixels = new Uint8Array(file.getImageTranscodedSizeInBytes(level, 0, 0, RGBA32));
      if (file.transcodeImage(pixels, level, 0, 0, RGBA32, 0, -1, -1)) return pixels;
      throw new DrawlessError('invalid-file', `level ${level} of the KTX2 image cannot be transcoded`);
    });
    return { width: file.getWidth(), height: file.getHeight(), data, mips };
  } finally {
    file.close();
    file.delete();
  }
}
