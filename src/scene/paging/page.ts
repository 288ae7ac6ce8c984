/** A part of a mesh or a texture that is on the GPU only while views ask for it. The fields are its pager's. */
export abstract class Page<Data = unknown> {
  /** Those that must be resident for as long as it is. */
  readonly needs: Page[] = [];
  /** Its place in the wants that the GPU writes. */
  number = 0;
  state: 'absent' | 'loading' | 'arrived' | 'resident' | 'failed' = 'absent';
  /** The highest that it was asked for with, since the scene or a camera last changed; or 0. */
  priority = 0;
  /** Whether it is among the wanted pages that the budget has room for. */
  isAdmitted = false;
  /** How many resident pages need it. */
  dependents = 0;

  /** Pages that have the same one are loaded together, and count as one load. */
  readonly batch: object = this;

  /** What it takes of the budget while it is resident. */
  abstract readonly bytes: number;
  /** It must have retried by the time that it rejects. */
  abstract load(signal: AbortSignal): Promise<Data>;
  /**
   * Called in the open frame, before the scene's heaps are flushed. If free memory is too scattered it may return false,
   * to have more evicted, unless `isLastTry`.
   */
  abstract install(data: Data, isLastTry: boolean): boolean;
  abstract evict(): void;
}
