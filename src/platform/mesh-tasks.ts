// The workers' tasks that turn a file's meshes into what the GPU reads.
import { locateInFile } from '../errors.js';
import { type Bundle, bundle, unbundle } from '../formats/bundle.js';
import { finishMesh } from '../formats/gltf/finish-mesh.js';
import type { MeshSource } from '../formats/model-data.js';
import { buildBaseMesh, geometryReady } from '../geometry/base-mesh.js';
import type { LevelSummary } from '../geometry/lod/summary.js';
import { FAR_FOR_FLOATS } from '../geometry/origin.js';
import {
  type FirstMesh,
  finalLevels,
  type PreparedMesh,
  packPrepared,
  packWithLevels,
  prepareMesh,
} from '../geometry/pack.js';
import { encodePage } from '../geometry/paged/codec.js';
import type { LooseCluster } from '../geometry/paged/loose.js';
import { type BuiltPage, PageBuilder } from '../geometry/paged/pages.js';
import type { Tile } from '../geometry/paged/split.js';
import { buildGroup, buildTile, buildTop, type Part, type Whole } from '../geometry/paged/stages.js';
import type { StoredMesh } from '../geometry/stored-mesh.js';

/** A bundle, with what a job that makes pages is told besides. */
export type PagingJob<Content, More = unknown> = Bundle<Content> & More & { job: number; encodes: boolean };

/** A page's content is its words, or if the job `encodes` what `encodePage` makes of them. */
export type Paged<Result> = {
  result: Result;
  pages: (Omit<BuiltPage, 'words'> & { content: Uint32Array | Uint8Array })[];
};

export async function prepareSource(source: MeshSource): Promise<PreparedMesh> {
  return prepareMesh(...(await finishMesh(source)), source.hasCopies ? Infinity : FAR_FOR_FLOATS);
}

async function forEachSource(sources: Bundle<MeshSource[]>, pack: (prepared: PreparedMesh, i: number) => FirstMesh) {
  await geometryReady;
  const packed: FirstMesh[] = [];
  for (const source of unbundle(sources)) {
    try {
      packed.push(pack(await prepareSource(source), packed.length));
    } catch (error) {
      throw locateInFile(source.label, error);
    }
  }
  return packed;
}

async function paging<Result>(
  { job, encodes }: PagingJob<unknown>,
  build: (pages: PageBuilder) => Result | Promise<Result>,
): Promise<Bundle<Paged<Result>>> {
  await geometryReady;
  const builder = new PageBuilder(job);
  const result = await build(builder);
  const pages = builder
    .finish()
    .map(({ words, ...page }) => ({ ...page, content: encodes ? encodePage(words, page.pieces) : words }));
  return bundle({ result, pages });
}

export const meshTasks = {
  packMeshes: async (sources: Bundle<MeshSource[]>) => bundle(await forEachSource(sources, packPrepared)),

  async buildLevels(meshes: Bundle<StoredMesh[]>) {
    await geometryReady;
    return bundle(unbundle(meshes).map(packWithLevels));
  },

  pageMeshes: (job: PagingJob<MeshSource[], { indices: number[] }>) =>
    paging(job, (pages) =>
      forEachSource(job, ({ mesh, columns, deformation, origin }, i) => ({
        ...pages.addMesh(job.indices[i], ...finalLevels(buildBaseMesh(mesh, columns))),
        deformation,
        origin,
      })),
    ),

  pageTile: (job: PagingJob<Tile, { whole: Whole }>) =>
    paging(job, (pages) => buildTile(pages, job.whole, unbundle(job))),

  pageGroup: (job: PagingJob<LooseCluster[], { whole: Whole; overlaps: Float64Array; stage: number }>) =>
    paging(job, (pages) => buildGroup(pages, job.whole, unbundle(job), job.overlaps, job.stage)),

  pageTop: (
    job: PagingJob<LooseCluster[], { whole: Whole; finer: LevelSummary[]; reach: Pick<Part, 'extent' | 'radius'> }>,
  ) => paging(job, (pages) => buildTop(pages, job.whole, unbundle(job), job.finer, job.reach)),
};
