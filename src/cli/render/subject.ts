import { invalid } from '../../check.js';
import { DEMOS } from '../../demos/demos.js';
import { locate, messageOf } from '../../errors.js';
import type { Pixels } from '../../formats/model-data.js';
import type { Renderer } from '../../render/renderer.js';
import type { View } from '../../render/view.js';
import type { Model } from '../../scene/model.js';
import { aim, includeMotion, turnedEye } from './aim.js';
import { type RenderOptions, viewSettingsOf } from './options.js';
import type { Studio } from './studio.js';

/** Frames are timed until there are this many, or this much time has gone. */
const TIMED_FRAMES = 9;
const TIMING_MS = 250;

/** A file or a demo in a scene of its own, so that its pictures owe nothing to other files. Its errors name it. */
export class Subject {
  private readonly renderer: Renderer;
  private readonly view: View;
  private model: Model | undefined;
  private loadMs = 0;

  private constructor(
    studio: Studio,
    private readonly file: string,
    private readonly options: RenderOptions,
  ) {
    this.renderer = studio.renderer;
    const scene = this.renderer.createScene({ memoryBudget: options.memoryBudget });
    this.view = this.renderer.createView({ scene, target: options.size, ...viewSettingsOf(options) });
  }

  static async load(studio: Studio, file: string, options: RenderOptions): Promise<Subject> {
    const subject = new Subject(studio, file, options);
    try {
      await subject.fill(studio);
      return subject;
    } catch (error) {
      subject.dispose();
      throw error;
    }
  }

  get warnings(): readonly string[] {
    return this.model?.warnings ?? [];
  }

  get facts() {
    const { instances, triangles: sourceTriangles } = this.view.scene.stats;
    return { instances, sourceTriangles, loadMs: this.loadMs };
  }

  /** One picture, or each of a turntable. */
  async *pictures(): AsyncGenerator<Pixels, void> {
    const { view, renderer } = this;
    const { turntable: count = 1 } = this.options;
    const { camera } = view;
    await this.naming(renderer.compile(view.scene));
    for (let frame = 0; frame < count; frame++) {
      if (frame > 0) view.setCamera({ eye: turnedEye(camera, frame, count) });
      yield this.naming(view.refine().then(() => view.readPixels()));
    }
  }

  /** The statistics of a steady frame, as it is drawn in motion. */
  timeFrames() {
    return this.naming(timeFrames(this.renderer, this.view));
  }

  dispose(): void {
    this.view.scene.dispose();
  }

  private async fill(studio: Studio): Promise<void> {
    const { view, file, options } = this;
    const { scene } = view;
    const { camera, variant, allowExternal } = options;
    const started = performance.now();
    const demo = file.startsWith('demo:') ? DEMOS.get(file.slice('demo:'.length)) : undefined;
    const suggested = demo?.build(scene);
    studio.light(scene);
    const model = demo ? undefined : await scene.load(file, { allowExternal });
    this.model = model;
    const chosen = camera === undefined ? undefined : await this.naming(choose('camera', camera, model?.cameras));
    const variants = model?.variants.map((name) => ({ name }));
    const worn = variant === undefined ? undefined : await this.naming(choose('variant', variant, variants));
    if (worn) model?.setVariant(worn.name);

    await this.naming(scene.ready());
    this.loadMs = performance.now() - started;
    view.setCamera({ ...suggested });
    const bounds = scene.bounds();
    if (options.time !== undefined && model?.animations.length) {
      model.play();
      if (!options.eye && !chosen) await this.naming(includeMotion(bounds, this.renderer, view, model));
    }
    scene.time = options.time ?? 0;
    if (chosen) view.setCamera(chosen);
    else aim(view, options, bounds, demo === undefined);
  }

  private naming<T>(work: Promise<T>): Promise<T> {
    return work.catch(async (error) => {
      // If the device has failed, that is the cause.
      const cause = await this.renderer.finished().catch((failure) => failure);
      // A page that could not be loaded has the file's name already.
      if (!cause && messageOf(error).startsWith(`${this.file}: `)) throw error;
      throw locate(this.file, cause ?? error, 'gpu-error');
    });
  }
}

/** By its name, or else by its index. */
async function choose<T extends { name?: string }>(kind: string, wanted: string, all: readonly T[] = []): Promise<T> {
  const found = all.find(({ name }) => name === wanted) ?? all.find((_, index) => String(index) === wanted);
  if (found) return found;
  const names = all.map(({ name }, index) => name ?? index).join(', ');
  throw invalid(`there is no ${kind} ${wanted}; it has ${names || 'none'}`);
}

async function timeFrames(renderer: Renderer, view: View) {
  const timeFrame = async () => {
    const started = performance.now();
    await renderer.render(view);
    await renderer.finished();
    return performance.now() - started;
  };
  view.configure({ refine: 0 });
  const times: number[] = [];
  for (let total = 0; times.length < TIMED_FRAMES && total < TIMING_MS; total += times[0])
    times.unshift(await timeFrame());
  const frameMs = times.sort((a, b) => a - b)[times.length >> 1];
  const { gpuBytes, commands, uploadBytes } = renderer.stats;
  const drawnTriangles = (await view.readStats()).triangles;
  return { gpuBytes, drawnTriangles, commands, uploadBytes, frameMs };
}
