// CPU encoding: one draw for each object, with no culling. It is the yardstick for GPU encoding, and shares all else.
import { Cluster, Directory, MAX_CLUSTER_TRIANGLES } from '../../geometry/layout.js';
import type { Gpu } from '../../gpu/gpu.js';
import { BufferUsage } from '../../gpu/usage.js';
import { BIN_COUNT, SEE_THROUGH_STATE, State } from '../../scene/layout.js';
import type { Drawing } from '../drawing.js';
import { Feature } from '../layout.js';
import { BINS, binPipeline, DEPTH_FORMAT, hardwarePass, hardwareRasters, ID_FORMAT } from './hardware.js';

/** For each bin, the arguments of its draws: vertex count, instance count, first vertex, first instance. */
function listDraws({ store: { instances, geometry, states }, plan }: Drawing): number[][] {
  const draws = BINS.map((): number[] => []);
  // With culling off every instance gets its slots, in order, so the CPU knows each triangle's id.
  let slot = 1;
  // The CPU does not find out which objects a section cuts.
  const cut = plan.features & Feature.SECTIONS ? State.MASKED : 0;
  for (let index = 0; index < instances.end; index++) {
    const mesh = instances.meshOf(index);
    const state =
      (instances.materialOf(index)?.state ?? 0) | (states.isSeeThrough(index) ? SEE_THROUGH_STATE : 0) | cut;
    if (!mesh || (state & State.SHEER && plan.features & Feature.LAYERS)) continue;
    const bin = (mesh.state | state) % BIN_COUNT;
    const last = mesh.summary.full.clusters - 1;
    const header = mesh.placement.address * 4 + Directory.words + (mesh.summary.all.clusters - 1) * Cluster.words;
    // The CPU has no count for a cluster that the GPU writes.
    const lastTriangles = (geometry.u32[header + Cluster.at.counts] >> 8) & 255 || MAX_CLUSTER_TRIANGLES;
    draws[bin].push((last * MAX_CLUSTER_TRIANGLES + lastTriangles) * 3, 1, slot * MAX_CLUSTER_TRIANGLES * 3, 0);
    slot += last + 1;
  }
  return draws;
}

/** Sets each bin's pipeline, and calls `draw` for each of its draws. */
function recordDraws(
  drawing: Drawing,
  encoder: GPURenderPassEncoder | GPURenderBundleEncoder,
  draws: number[][],
  draw: (args: number[], at: number, drawIndex: number) => void,
): number {
  let count = 0;
  encoder.setBindGroup(0, drawing.bindGroup(hardwareRasters.ids, 0));
  for (const [bin, args] of draws.entries()) {
    if (args.length > 0) encoder.setPipeline(binPipeline(drawing, bin));
    for (let at = 0; at < args.length; at += 4) draw(args, at, count++);
  }
  return count;
}

/** Records every draw anew. */
export function drawDirect(drawing: Drawing): void {
  hardwarePass(drawing, 0, false, (pass) =>
    recordDraws(drawing, pass, listDraws(drawing), (args, at) => pass.draw(args[at], 1, args[at + 2])),
  );
}

/** Indirect draws that are written once, and replayed from a bundle until the scene's objects change. */
export class DrawBundle {
  private recorded: { key: unknown[]; bundle: GPURenderBundle; args: GPUBuffer } | undefined;

  constructor(private readonly gpu: Gpu) {}

  draw(drawing: Drawing): void {
    const key = [
      drawing.store.drawVersion,
      drawing.plan.features,
      drawing.plan.code.displacements,
      drawing.bindGroup(hardwareRasters.ids, 0),
    ];
    if (!this.recorded?.key.every((part, i) => part === key[i])) {
      this.dispose();
      this.recorded = { key, ...this.record(drawing) };
    }
    const { bundle } = this.recorded;
    hardwarePass(drawing, 0, false, (pass) => {
      pass.executeBundles([bundle]);
      return 1;
    });
  }

  dispose(): void {
    this.gpu.frames.retire(this.recorded?.args);
    this.recorded = undefined;
  }

  private record(drawing: Drawing): { bundle: GPURenderBundle; args: GPUBuffer } {
    const { device, resources, recorder } = this.gpu;
    const label = 'object draws';
    const draws = listDraws(drawing);
    const words = Uint32Array.from(draws.flat());
    const args = resources.buffer({
      label,
      size: words.byteLength,
      usage: BufferUsage.INDIRECT | BufferUsage.COPY_DST,
    });
    recorder.upload(args, 0, words);
    const encoder = device.createRenderBundleEncoder({
      label,
      colorFormats: [ID_FORMAT],
      depthStencilFormat: DEPTH_FORMAT,
    });
    recorder.commands += recordDraws(drawing, encoder, draws, (_args, _at, index) =>
      encoder.drawIndirect(args, index * 16),
    );
    return { bundle: encoder.finish({ label }), args };
  }
}
