import type { Pixels } from '../../formats/model-data.js';
import { writeWhole } from '../../platform/node/write-file.js';

/** It is encoded off this thread. */
export async function writePng(path: string, { width, height, data }: Pixels): Promise<void> {
  const { default: sharp } = await import('sharp');
  const png = await sharp(data, { raw: { width, height, channels: 4 } })
    .png()
    .toBuffer();
  await writeWhole(path, (write) => write(png, 0));
}
