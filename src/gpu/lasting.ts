import type { Gpu } from './gpu.js';

/** GPU objects that their owner keeps. They are made when first used, and again after `Gpu.renew`. */
export class Lasting<T> {
  private made: { value: T; generation: number } | undefined;

  constructor(
    private readonly gpu: Gpu,
    private readonly create: () => T,
    private readonly retire: (value: T) => void,
  ) {}

  /** Whether `value` would be new, and so hold nothing. */
  get isBlank(): boolean {
    return this.made?.generation !== this.gpu.generation;
  }

  get value(): T {
    if (!this.made || this.isBlank) this.made = { value: this.create(), generation: this.gpu.generation };
    return this.made.value;
  }

  dispose(): void {
    if (this.made) this.retire(this.made.value);
    this.made = undefined;
  }
}

export function lastingBuffer(gpu: Gpu, descriptor: GPUBufferDescriptor & { label: string }): Lasting<GPUBuffer> {
  return new Lasting(
    gpu,
    () => gpu.resources.buffer(descriptor),
    (buffer) => gpu.frames.retire(buffer),
  );
}
