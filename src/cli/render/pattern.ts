// The names of the pictures, from a pattern such as out/{name}-{frame}.png.
import { posix, resolve, sep } from 'node:path';
import { invalid } from '../../check.js';
import { pathOf } from '../view/server.js';

const FIELD = /\{(name|folder|index|frame)\}/g;
/** Where the usual file systems take names that differ only in case as one. */
const IGNORES_CASE = process.platform === 'win32' || process.platform === 'darwin';

export interface Job {
  file: string;
  /** One for each frame. */
  outputs: string[];
}

export function isPattern(output: string): boolean {
  return output.search(FIELD) >= 0;
}

/** Refuses a pattern under which two pictures would have one name. */
export function planJobs(files: string[], pattern: string, frames = 1): Job[] {
  if (frames > 1 && !pattern.includes('{frame}'))
    throw invalid('a turntable needs {frame} in the name of its output, as in out/{name}-{frame}.png');
  const fileByOutput = new Map<string, string>();
  return files.map((file, index) => {
    const fields: Record<string, string> = { ...namesOf(file), index: padded(index, files.length) };
    const outputs = Array.from({ length: frames }, (_, frame) => {
      fields.frame = padded(frame, frames);
      const output = pattern.replace(FIELD, (_, field) => fields[field]);
      const key = IGNORES_CASE ? resolve(output).normalize().toLowerCase() : resolve(output);
      if (fileByOutput.has(key))
        throw invalid(
          `${fileByOutput.get(key)} and ${file} would both be written to ${output}; tell them apart with {name}, {folder} or {index}`,
        );
      fileByOutput.set(key, file);
      return output;
    });
    return { file, outputs };
  });
}

/** All numbers have one length, so that names sort in their order. */
function padded(number: number, count: number): string {
  return String(number).padStart(String(count - 1).length, '0');
}

function namesOf(file: string): { name: string; folder: string } {
  if (file.startsWith('demo:')) return { name: file.slice('demo:'.length), folder: 'demo' };
  const isUrl = /^(https?|file):/i.test(file) && URL.canParse(file);
  const steps = isUrl
    ? new URL(file).pathname.split('/').map((step) => pathOf(step) ?? step)
    : resolve(file).split(sep);
  // What a URL encodes must not lead out of the pattern's folder.
  const [name, folder] = [-1, -2].map((at) => (steps.at(at) ?? '').replace(/[/\\\p{Cc}]/gu, '_'));
  const asStep = (step: string) => step.replace(/^\.*$/, '_');
  return { name: asStep(posix.parse(name).name), folder: asStep(folder) };
}
