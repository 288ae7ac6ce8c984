// CPU encoding: one draw for each object, with no culling. It is the yardstick for GPU encoding, and shares all else.
import { Cluster, Directory, MAX_CLUSTER_TRIANGLES } from '../../geometry/layout.js';
import type { Gpu } from '../../gpu/gpu.js';
import { BufferUsage } from '../../gpu/usage.js';
import { BIN_COUNT } from '../../scene/layout.js';
import type { SceneStore } from '../../scene/store.js';
import type { Painting } from '../painting.js';
import { BINS, binPipeline, DEPTH_FORMAT, hardwarePass, hardwareRaster, ID_FORMAT } from './hardware.js';

/** For each bin, the arguments of its draws: vertex count, instance count, first vertex, first instance. */
function listDraws({ instances, geometry }: SceneStore): number[][] {
  const draws = BINS.map((): number[] => []);
  // With culling off every instance gets its slots, in order, so the CPU knows each triangle's id.
  let slot = 1;
  for (let index = 0; index < instances.end; index++) {
    const mesh = instances.meshOf(index);
    if (!mesh) continue;
    const bin = (mesh.state | (instances.materialOf(index)?.state ?? 0)) % BIN_COUNT;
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
  painting: Painting,
  encoder: GPURenderPassEncoder | GPURenderBundleEncoder,
  draws: number[][],
  draw: (args: number[], at: number, drawIndex: number) => void,
): number {
  let count = 0;
  encoder.setBindGroup(0, painting.bindGroup(hardwareRaster, 0));
  for (const [bin, args] of draws.entries()) {
    encoder.setPipeline(binPipeline(painting, bin));
    for (let at = 0; at < args.length; at += 4) draw(args, at, count++);
  }
  return count;
}

/** Records every draw anew. */
export function drawDirect(painting: Painting): void {
  hardwarePass(painting, 0, false, (pass) =>
    recordDraws(painting, pass, listDraws(painting.store), (args, at) => pass.draw(args[at], 1, args[at + 2])),
  );
}

/** Indirect draws that are written once, and replayed from a bundle until the scene's objects change. */
export class DrawBundle {
  private recorded: { key: unknown[]; bundle: GPURenderBundle; args: GPUBuffer } | undefined;

  constructor(private readonly gpu: Gpu) {}

  draw(painting: Painting): void {
    const key = [
      painting.store.drawVersion,
      painting.plan.features,
      painting.plan.code.displacements,
      painting.bindGroup(hardwareRaster, 0),
    ];
    if (!this.recorded?.key.every((part, i) => part === key[i])) {
      this.dispose();
      this.recorded = { key, ...this.record(painting) };
    }
    const { bundle } = this.recorded;
    hardwarePass(painting, 0, false, (pass) => {
      pass.executeBundles([bundle]);
      return 1;
    });
  }

  dispose(): void {
    this.gpu.frames.retire(this.recorded?.args);
    this.recorded = undefined;
  }

  private record(painting: Painting): { bundle: GPURenderBundle; args: GPUBuffer } {
    const { device, resources, recorder } = this.gpu;
    const label = 'object draws';
    const draws = listDraws(painting.store);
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
    recorder.commands += recordDraws(painting, encoder, draws, (_args, _at, index) =>
      encoder.drawIndirect(args, index * 16),
    );
    return { bundle: encoder.finish({ label }), args };
  }
}
