import { type Binding, type ComputeProgram, reads, readsTexture, sampler } from '../../gpu/program.js';
import { type Contract, UserCode } from '../../gpu/user-code.js';
import type { SceneStore } from '../store.js';
import { NO_ASKING, textureLayout } from '../textures/layout.js';
import pages from '../textures/pages.wgsl';
import sample from '../textures/sample.wgsl';
import { bindBuffers, type ShaderInputs } from './inputs.js';
import { GROUP_INDEX } from './kernel.js';
import library from './library.wgsl';
import { Values } from './values.js';
import vertex from './vertex.wgsl';

interface Shell extends Contract {
  /** Its name in timings. */
  pass: string;
  /** Besides the tables and the atlas, which every user's code can read. */
  bindings: Record<string, Binding>;
  /** The entry point, which sets `$time` and `$params` before it calls the user's function. */
  wgsl: string;
}

const SHARED_BINDINGS = {
  tables: reads('array<vec4u>'),
  atlas: readsTexture('float', '2d-array'),
  srgbAtlas: readsTexture('float', '2d-array'),
  atlasSampler: sampler,
};

/** What all who give the same code share. */
export interface Compiled {
  code: UserCode;
  program: ComputeProgram;
  users: number;
}

function programAround(code: UserCode, shell: Shell, params: Values): ComputeProgram {
  const ours = [
    'const PAGES_CAN_BE_MISSING = true;',
    NO_ASKING,
    textureLayout,
    pages,
    sample,
    library,
    vertex,
    GROUP_INDEX,
    params.loader('Params'),
    code.glue(shell.wgsl),
  ];
  return {
    label: shell.pass,
    bindings: { ...SHARED_BINDINGS, ...shell.bindings, ...code.bindings },
    userCode: [code],
    code: () => ours.join('\n') + code.wgsl,
  };
}

/** A compute shader around a function of the user's, and that function's inputs. */
export class UserProgram {
  readonly params: Values;
  buffers: Record<string, GPUBuffer>;
  private readonly compiled: Compiled;
  private readonly key: string;
  private readonly taken: number;

  constructor(
    private readonly store: SceneStore,
    shell: Shell,
    source: string,
    inputs: ShaderInputs,
  ) {
    const bindings = { ...SHARED_BINDINGS, ...shell.bindings };
    this.taken = Object.values(bindings).filter(({ layout }) => layout.buffer?.type?.includes('storage')).length;
    this.params = new Values(store, 'params', true, inputs.params);
    const sizes = Object.entries(inputs.buffers ?? {}).map(([name, buffer]) => [name, buffer?.size]);
    this.key = JSON.stringify([shell.wgsl, source, this.params.types, sizes]);
    const known = store.programs.get(this.key);
    try {
      const code =
        known?.code ?? new UserCode({ ...shell, given: { ...shell.given, time: 'f32', params: 'Params' } }, source);
      this.buffers = bindBuffers(store.gpu, code, this.taken, inputs.buffers);
      this.compiled = known ?? { code, program: programAround(code, shell, this.params), users: 0 };
    } catch (error) {
      this.params.dispose();
      throw error;
    }
    this.compiled.users++;
    store.programs.set(this.key, this.compiled);
    store.compiler.has(this.program, 0);
  }

  get program(): ComputeProgram {
    return this.compiled.program;
  }

  get isReady(): boolean {
    return this.store.compiler.has(this.program, 0);
  }

  setInputs({ params, buffers }: ShaderInputs): void {
    const bound = bindBuffers(this.store.gpu, this.compiled.code, this.taken, buffers, this.buffers);
    this.params.set(params);
    this.buffers = bound;
  }

  dispose(): void {
    this.params.dispose();
    if (--this.compiled.users === 0) this.store.programs.delete(this.key);
  }
}
