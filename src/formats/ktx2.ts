import createTranscoder, { type BasisModule } from 'three/examples/jsm/libs/basis/basis_transcoder.js';
import { DrawlessError } from '../errors.js';
import { MAX_IMAGE_TEXELS } from './images.js';
import type { ImagePixels } from './model-data.js';
import { MAX_LEVELS } from './tiles.js';
import { readWasm } from './wasm.js';

/** The transcoder's number for uncompressed RGBA, which is what the atlas holds. */
const RGBA32 = 13;

let loading: Promise<BasisModule> | undefined;

const LEVELS_AT = 80;
const LEVEL_BYTES = 24;

/** The transcoder allocates whatever a level says that it inflates to. UASTC has 16 bytes for each 4x4 texels. */
function checkLevels(bytes: Uint8Array): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const word = (at: number) => (at + 4 <= bytes.length ? view.getUint32(at, true) : 0);
  const [width, height, layers, faces, levels] = [20, 24, 32, 36, 40].map((at) => Math.max(word(at), 1));
  const most = Math.min((width + 3) * (height + 3) * layers * faces, 2 * MAX_IMAGE_TEXELS);
  for (let level = 0; level < Math.min(levels, MAX_LEVELS); level++) {
    const at = LEVELS_AT + level * LEVEL_BYTES + 16;
    const size = word(at) + word(at + 4) * 2 ** 32;
    if (size > most)
      throw new DrawlessError(
        'limit',
        `level ${level} of the KTX2 image inflates to ${size} bytes, and the limit is ${most}`,
      );
  }
}

/** Transcodes a Basis Universal (ETC1S or UASTC) KTX2 file, with the mip levels that it has. */
export async function transcodeKtx2(bytes: Uint8Array): Promise<ImagePixels> {
  checkLevels(bytes);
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
