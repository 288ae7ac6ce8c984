import type { PassTimer } from './timings.js';
import { MAX_BLOCK_BYTES, type UploadRing } from './uploads.js';

/** Commands that change what lasts beyond the frame. If the frame is aborted, the next records them again. */
export type Transfer = (recorder: Recorder) => void;

/** Records one frame into an encoder, and counts what it records. */
export class Recorder {
  /** Draws and dispatches. */
  commands = 0;
  uploadBytes = 0;
  aborted = false;
  readonly transfers: Transfer[] = [];
  private computePass: GPUComputePassEncoder | undefined;
  private pipeline: GPUComputePipeline | undefined;

  constructor(
    private readonly target: GPUCommandEncoder,
    private readonly ring: UploadRing,
    readonly timer: PassTimer | undefined,
  ) {}

  /** The encoder, with no pass open on it. */
  get encoder(): GPUCommandEncoder {
    this.endPass();
    return this.target;
  }

  endPass(): void {
    this.computePass?.end();
    this.computePass = undefined;
    this.pipeline = undefined;
  }

  /** Wraps what `record` records in a debug group, for frame capture tools. */
  group(label: string, record: () => void): void {
    this.encoder.pushDebugGroup(label);
    try {
      record();
    } finally {
      this.encoder.popDebugGroup();
    }
  }

  /** Dispatches in a row share one compute pass, at half the cost of a pass each, unless the frame is timed. */
  dispatch(label: string, pipeline: GPUComputePipeline, bindGroup: GPUBindGroup, x: number, y = 1, z = 1): void {
    if (this.timer || !this.computePass) {
      this.computePass = this.encoder.beginComputePass({ label, timestampWrites: this.timer?.writesFor(label) });
    }
    if (pipeline !== this.pipeline) this.computePass.setPipeline(pipeline);
    this.pipeline = pipeline;
    this.computePass.setBindGroup(0, bindGroup);
    this.computePass.dispatchWorkgroups(x, y, z);
    this.commands++;
  }

  /** `draw` returns the number of draws that it recorded. */
  renderPass(label: string, targets: GPURenderPassDescriptor, draw: (pass: GPURenderPassEncoder) => number): void {
    const pass = this.encoder.beginRenderPass({ ...targets, label, timestampWrites: this.timer?.writesFor(label) });
    this.commands += draw(pass);
    pass.end();
  }

  transfer(record: Transfer): void {
    this.transfers.push(record);
    record(this);
  }

  /** Like `upload`, for whole rows of a texture, of at most `MAX_BLOCK_BYTES` together. */
  uploadRows(texture: GPUTexture, firstRow: number, rows: number, words: Uint32Array): void {
    const { buffer, byteOffset: offset } = this.ring.stage(words);
    const source = { buffer, offset, bytesPerRow: words.byteLength / rows };
    this.transfer(({ encoder }) =>
      encoder.copyBufferToTexture(source, { texture, origin: [0, firstRow] }, [texture.width, rows]),
    );
    this.uploadBytes += words.byteLength;
  }

  /** Copies `words` to a buffer at this point of the frame. The caller may change `words` afterwards. */
  upload(destination: GPUBuffer, byteOffset: number, words: Uint32Array): void {
    for (let done = 0; done < words.byteLength; done += MAX_BLOCK_BYTES) {
      const piece = words.subarray(done / 4, (done + MAX_BLOCK_BYTES) / 4);
      const staged = this.ring.stage(piece);
      const size = piece.byteLength;
      this.transfer(({ encoder }) =>
        encoder.copyBufferToBuffer(staged.buffer, staged.byteOffset, destination, byteOffset + done, size),
      );
    }
    this.uploadBytes += words.byteLength;
  }
}
