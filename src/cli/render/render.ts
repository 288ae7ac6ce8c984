import { notify, report } from '../output.js';
import type { RenderOptions } from './options.js';
import { Studio } from './studio.js';
import { Subject } from './subject.js';
import { writePng } from './write-png.js';

/** One picture of one file. */
export async function render(file: string, options: RenderOptions): Promise<void> {
  const { output, size, json } = options;
  const studio = await Studio.open(file, options);
  try {
    const subject = await Subject.load(studio, file, options);
    for await (const pixels of subject.pictures()) {
      const steady = json ? await subject.timeFrames() : undefined;
      await writePng(output, pixels);
      studio.noteSoftware();
      for (const warning of subject.warnings) notify(`${file}: ${warning}`);
      report({ output, ...size, ...studio.facts, ...subject.facts, ...steady }, json);
    }
  } finally {
    studio.close();
  }
}
