import type { DrawlessError } from '../../errors.js';
import type { Pipelines } from '../../gpu/pipelines.js';
import type { ComputeProgram, Program } from '../../gpu/program.js';

/** Compiles programs that hold users' code between frames, which go on without them. */
export class Compiler {
  private readonly started = new WeakMap<Program, { variants: Set<number>; compiled: number }>();
  private readonly proven = new WeakSet<Program>();
  private readonly told = new WeakSet<object>();
  private readonly failed = new WeakSet<Program>();
  private readonly pending = new Set<Promise<void>>();
  private failure: DrawlessError | undefined;

  constructor(
    private readonly pipelines: Pipelines,
    private readonly signal: AbortSignal,
    private readonly onError: (error: DrawlessError) => void,
  ) {}

  get busy(): boolean {
    return this.pending.size > 0;
  }

  /**
   * Starts on a variant, and says whether the program can be used. It can once its first variants have all compiled:
   * later ones are for features that the scene has gained, and a frame waits for those as it does for our own passes.
   */
  has(program: ComputeProgram, variant: number): boolean {
    const progress = this.started.get(program) ?? { variants: new Set(), compiled: 0 };
    if (progress.variants.has(variant) || this.failed.has(program)) return this.proven.has(program);
    progress.variants.add(variant);
    this.started.set(program, progress);
    const count = () => {
      if (++progress.compiled === progress.variants.size) this.proven.add(program);
    };
    const compiling = this.compile(program, variant, count).finally(() => this.pending.delete(compiling));
    this.pending.add(compiling);
    return this.proven.has(program);
  }

  async settled(): Promise<void> {
    while (this.busy) await Promise.all(this.pending);
  }

  /** Throws the first mistake since the last call. */
  check(): void {
    const { failure } = this;
    this.failure = undefined;
    if (failure) throw failure;
  }

  private async compile(program: ComputeProgram, variant: number, onCompiled: () => void): Promise<void> {
    // In Node, parsing a module holds the thread, so not even that happens in a frame.
    await new Promise((resolve) => setTimeout(resolve));
    try {
      if (!this.signal.aborted) await this.pipelines.prepare(program, variant);
      onCompiled();
    } catch (error) {
      if (this.signal.aborted || this.failed.has(program)) return;
      this.failed.add(program);
      // A displacement is in several programs, and its mistake is told once.
      const broken = program.userCode?.find((code) => code.isBroken) ?? program;
      if (this.told.has(broken)) return;
      this.told.add(broken);
      this.failure ??= error as DrawlessError;
      this.onError(error as DrawlessError);
    }
  }
}
