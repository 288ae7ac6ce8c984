import { BufferUsage } from '../../gpu/usage.js';
import { Instance } from '../layout.js';
import type { SceneStore } from '../store.js';
import type { SceneBindings } from '../updater.js';
import { fromMatrices } from './matrix-source.js';
import { InstanceSource, spansOf } from './source.js';

const RECORD_BYTES = Instance.words * 4;

/** Gives a set the transforms and tints of one that was placed before it, so that a crowd's code runs only once. */
export class Follower extends InstanceSource {
  readonly programs = [fromMatrices];

  constructor(
    store: SceneStore,
    first: number,
    count: number,
    private readonly leadersFirst: number,
  ) {
    super(store, first, count);
    this.isContinuous = true;
  }

  protected record(scene: SceneBindings): void {
    const { recorder, scratch } = this.store.gpu;
    for (const { fields, instances, groups } of this.spans(scene)) {
      // A record is laid out as a matrix. It is copied, since a pass cannot bind one buffer both to read and to write.
      const transforms = scratch.buffer(
        'transforms',
        fields.records * RECORD_BYTES,
        BufferUsage.STORAGE | BufferUsage.COPY_DST,
      );
      for (const led of spansOf(scene, this.leadersFirst + fields.firstIndex, fields.records)) {
        const [from, to, size] = [led.fields.firstRecord, led.fields.firstIndex, led.fields.records].map(
          (records) => records * RECORD_BYTES,
        );
        recorder.encoder.copyBufferToBuffer(led.instances, from, transforms, to, size);
      }
      this.kernel.start({ ...fields, hasTints: 1 });
      this.kernel.dispatch(fromMatrices, { transforms, instances }, groups);
      scratch.release();
    }
  }
}
