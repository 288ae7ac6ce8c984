import type { Range } from './dirty-ranges.js';
import type { Gpu } from './gpu.js';
import { type ComputeProgram, reads, writes } from './program.js';
import source from './scatter.wgsl';
import { BufferUsage } from './usage.js';

const EDIT_WORDS = 5;
/** Keeps one dispatch within the default limits on workgroups and binding size. */
const MAX_EDITS = 2 ** 21;

const program: ComputeProgram<'edits' | 'heap'> = {
  label: 'scatter uploads',
  bindings: { edits: reads('array<u32>'), heap: writes('array<vec4u>') },
  code: () => source,
};

/** Uploads many short ranges of quads with one copy and one dispatch, in place of a copy for each. */
export function scatter(gpu: Gpu, heap: GPUBuffer, words: Uint32Array, ranges: Range[]): void {
  if (ranges.length === 0) return;
  const quads = ranges.reduce((sum, { start, end }) => sum + end - start, 0);
  const edits = new Uint32Array(quads * EDIT_WORDS);
  let at = 0;
  for (const { start, end } of ranges) {
    for (let quad = start; quad < end; quad++) {
      edits[at++] = quad;
      for (let word = quad * 4; word < quad * 4 + 4; word++) edits[at++] = words[word];
    }
  }
  for (let first = 0; first < quads; first += MAX_EDITS) {
    const piece = edits.subarray(first * EDIT_WORDS, (first + MAX_EDITS) * EDIT_WORDS);
    const buffer = gpu.scratch.buffer(
      'scattered uploads',
      piece.byteLength,
      BufferUsage.STORAGE | BufferUsage.COPY_DST,
    );
    const group = gpu.pipelines.bindGroup(program, {
      edits: { buffer, size: piece.byteLength },
      heap: { buffer: heap },
    });
    const groups = Math.ceil(piece.length / EDIT_WORDS / 64);
    gpu.recorder.upload(buffer, 0, piece);
    gpu.recorder.transfer((recorder) =>
      recorder.dispatch(program.label, gpu.pipelines.compute(program, 0), group, groups),
    );
    gpu.scratch.release();
  }
}
