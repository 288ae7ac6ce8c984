import { DrawlessError } from '../../errors.js';
import { type Lasting, lastingBuffer } from '../../gpu/lasting.js';
import { writes } from '../../gpu/program.js';
import type { Recorder } from '../../gpu/recorder.js';
import { mebibytes } from '../../gpu/sizes.js';
import { wgslConstants } from '../../gpu/struct.js';
import { BufferUsage } from '../../gpu/usage.js';
import { checkCount, type GpuCount, type ShaderInputs } from '../code/inputs.js';
import { UserProgram } from '../code/user-program.js';
import { type Value, Values } from '../code/values.js';
import type { SceneStore } from '../store.js';
import type { SceneBindings } from '../updater.js';
import fromCode from './from-code.wgsl';
import { InstanceSource, PLACING_BINDINGS, PLACING_WGSL } from './source.js';

export interface PlacingCode extends ShaderInputs {
  /** WGSL that defines `fn place(index: u32)`, which sets the members of `instance`. It runs in every frame. */
  compute: string;
  /** The members of `state`, which each instance keeps from frame to frame, and what they start as. */
  state?: Record<string, Value>;
  /** How many are placed and shown, up to the set's count. */
  countFrom?: GpuCount;
}

/** Instances that the user's WGSL places. They are hidden until it has compiled. */
export class CodeSource extends InstanceSource {
  readonly programs = [];
  readonly user: UserProgram;
  private readonly firstState: Values;
  private readonly states: Lasting<GPUBuffer>;
  /** The scene's time in the last frame that ran the code, and in the one before, in case that one is aborted. */
  private last: { recorder: Recorder; time: number; before: number | undefined } | undefined;

  constructor(store: SceneStore, first: number, count: number, options: PlacingCode) {
    const { gpu } = store;
    super(store, first, count, checkCount(gpu, options.countFrom));
    try {
      this.firstState = this.own(new Values(store, 'state', true, options.state));
      const size = this.firstState.bytes * (options.state ? Math.max(count, 1) : 1);
      if (size > gpu.maxBindingBytes) {
        const [needed, most] = [size, gpu.maxBindingBytes].map(mebibytes);
        throw new DrawlessError('limit', `The instances' state takes ${needed}, and this device binds at most ${most}`);
      }
      const shell = {
        label: 'compute',
        pass: 'place instances',
        signature: 'fn place(index: u32)',
        given: { instance: 'Placement', deltaTime: 'f32', count: 'u32', state: 'State' },
        bindings: { ...PLACING_BINDINGS, states: writes('array<State>') },
        wgsl: PLACING_WGSL + wgslConstants({ HAS_STATE: !!options.state }) + this.firstState.loader('State') + fromCode,
      };
      this.user = this.own(new UserProgram(store, shell, options.compute, options));
      this.states = this.own(lastingBuffer(gpu, { label: 'instance states', size, usage: BufferUsage.STORAGE }));
    } catch (error) {
      this.dispose();
      throw error;
    }
    this.isContinuous = true;
  }

  protected record(scene: SceneBindings): void {
    if (!this.user.isReady) return;
    const { user, store } = this;
    const last = this.states.isBlank ? undefined : this.last;
    // Its states stay blank until it can start them.
    if ([this.countFrom?.buffer, ...Object.values(user.buffers)].some((buffer) => store.gpu.isLost(buffer))) return;
    const states = this.states.value;
    const { time } = store;
    const before = last?.recorder.aborted ? last.before : last?.time;
    this.last = { recorder: store.gpu.recorder, time, before };
    const firstState = before === undefined ? this.firstState.address : 0;
    const job = { params: user.params.address, firstState, time, deltaTime: time - (before ?? time) };
    for (const { fields, instances, groups } of this.spans(scene)) {
      this.kernel.start({ ...fields, ...job }, ['count', this.countFrom]);
      this.kernel.dispatch(
        user.program,
        { tables: scene.tables, ...scene.textures, ...user.buffers, states, instances },
        groups,
      );
    }
  }
}
