import {
  createRenderer,
  DrawlessError,
  type Renderer,
  type RendererStats,
  type SceneStats,
  type ViewSettings,
} from 'drawless';
import type { Camera, Light, Object3D, WebGPURenderer } from 'three/webgpu';
import type { Layer } from './layer.js';
import { Library } from './library.js';
import { Lights } from './lights.js';
import { type Notice, refusalOf, refuse } from './notice.js';
import { FRAMES_IN_FLIGHT, Painter } from './painter.js';
import { isShadowPass, missingEffects, reasonAgainstPass, topOf } from './passes.js';
import { DrawlessPipeline, type Pass, type Substitute } from './pipeline.js';
import { Branch, CHOSEN, Findings, type Walk } from './tree.js';

export interface TakeoverOptions extends Partial<Pick<ViewSettings, 'lodError' | 'maxClusters' | 'debug'>> {
  /** Drawless anti-aliases by drawing this many times. Default: the samples of the target that three.js renders to. */
  samples?: number;
  /** See `Renderer.splitPixels`. */
  splitPixels?: number;
  /** Keeps an object, and all below it, with three.js. It is asked once, when the object is first seen. */
  leave?(object: Object3D): boolean;
  /** Also takes what the environment lights or shadows fall on, and draws it without them. Default false. */
  approximate?: boolean;
  /** Hears of each reason once, with the first object that it holds for. Default `console.warn`. */
  onNotice?(notice: Notice): void;
}

/** Upload blocks to keep, so that a few cameras allocate nothing in steady frames. */
const SPARE_BLOCKS = 16;
const DEFAULT_LAYERS = 1;

/**
 * Has Drawless draw `root` and all below it whenever `renderer` renders it, with whichever camera. What Drawless cannot
 * match stays with three.js, and the two share depth.
 *
 *     const takeover = await takeOver(renderer, scene);
 *     renderer.setAnimationLoop(() => renderer.render(scene, camera));
 */
export async function takeOver(
  renderer: WebGPURenderer,
  root: Object3D,
  options: TakeoverOptions = {},
): Promise<Takeover> {
  if (!renderer?.isWebGPURenderer) refuse("renderer must be three.js's WebGPURenderer");
  if (!renderer.drawingPipeline) refuse('drawless/three needs three.js r188 or later');
  if (!root?.isObject3D) refuse('root must be an Object3D');
  await renderer.init();
  const { device, compatibilityMode } = renderer.backend as { device?: GPUDevice; compatibilityMode?: boolean };
  if (!device || compatibilityMode) {
    const mode = device ? "WebGPU's compatibility mode" : 'its WebGL 2 fallback';
    throw new DrawlessError('no-adapter', `three.js is running on ${mode}, and Drawless needs core WebGPU`);
  }
  const { splitPixels } = options;
  const drawless = await createRenderer({
    device,
    splitPixels,
    framesInFlight: FRAMES_IN_FLIGHT,
    spareBlocks: SPARE_BLOCKS,
  });
  let takeover: Takeover | undefined;
  try {
    takeover = new Takeover(renderer, root, drawless, options);
    await takeover.compile();
    return takeover;
  } catch (error) {
    (takeover ?? drawless).dispose();
    throw error;
  }
}

/** Drawless's hold on a part of a three.js scene. Made by `takeOver`. */
export class Takeover {
  private readonly library: Library;
  private readonly painter: Painter;
  private readonly walk: Walk;
  private readonly tree: Branch;
  private readonly detach: () => void;
  private readonly heard = new Set([CHOSEN]);
  private findings = new Findings();
  /** Why three.js drew all of the last render, if it did. */
  private passReason: string | undefined;
  private unreached: Notice[] = [];
  private disposed = false;

  /** @internal */
  constructor(
    private readonly host: WebGPURenderer,
    readonly root: Object3D,
    private readonly drawless: Renderer,
    private readonly options: TakeoverOptions,
  ) {
    const scene = drawless.createScene();
    // Bad settings are refused here, and not in some later frame.
    drawless.createView({ scene, target: { width: 1, height: 1 }, ...this.settings(1) }).dispose();
    this.library = new Library(scene, new Lights(drawless.device, scene));
    this.painter = new Painter(host, drawless, scene);
    this.walk = { library: this.library, leave: options.leave, layers: DEFAULT_LAYERS };
    this.tree = new Branch(root, this.walk);
    this.detach = DrawlessPipeline.attach(host, root, {
      substitute: (pass) => this.substitute(pass),
      dispose: () => this.dispose(),
    });
  }

  /** How many objects Drawless drew in the last render, before culling. An InstancedMesh is one. */
  get taken(): number {
    return this.passReason ? 0 : this.findings.taken;
  }

  /** What three.js drew itself in the last render, and why. */
  get left(): Notice[] {
    if (this.passReason) return [{ object: this.root, reason: this.passReason }];
    return this.findings.handed.flatMap(({ object, reason }) => (reason ? [{ object, reason }] : []));
  }

  /** The lights, environment and shadows of the last render that did not reach Drawless's objects. */
  get missing(): Notice[] {
    return this.taken > 0 ? [...this.unreached] : [];
  }

  get stats(): SceneStats & RendererStats {
    return { ...this.library.scene.stats, ...this.drawless.stats };
  }

  /** Reads an object and all below it once more, in the next render, and then skips them. Call it again after a change. */
  freeze(object = this.root): void {
    this.tree.freeze(this.walk, this.pathTo(object), true);
  }

  /** Undoes `freeze` of the same object. */
  thaw(object = this.root): void {
    this.tree.freeze(this.walk, this.pathTo(object), false);
  }

  /** Takes in what is in the scene now, and resolves when all of it has its levels of detail and its shaders. */
  async ready(): Promise<void> {
    await this.compile();
    await this.library.scene.ready();
  }

  /** Gives everything back to three.js, and frees Drawless's memory. Disposing of the renderer does this too. */
  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    this.detach();
    this.painter.dispose();
    this.drawless.dispose();
    this.library.lights.dispose();
    this.findings = new Findings();
  }

  /** @internal */
  compile(): Promise<void> {
    this.check();
    if (topOf(this.root).matrixWorldAutoUpdate) this.root.updateWorldMatrix(true, true);
    this.read(undefined);
    return this.drawless.compile();
  }

  private substitute(pass: Pass): Substitute | undefined {
    // three.js draws the casters itself, so Drawless's objects still shade those of three.js.
    if (isShadowPass(topOf(this.root))) return undefined;
    let layer: Layer | undefined;
    this.passReason =
      reasonAgainstPass(this.host, this.root, pass, this.options.approximate) ??
      refusalOf(() => {
        layer = this.layerFor(pass);
      });
    if (this.passReason) {
      this.tell(this.root, this.passReason);
      return undefined;
    }
    this.read(pass.camera);
    const { handed, taken } = this.findings;
    const aimed = layer;
    return aimed && taken > 0
      ? { handed, layer: aimed.mesh, paint: (lights) => this.paint(aimed, lights) }
      : { handed };
  }

  /** Undefined if the viewport is empty, as it is while three.js only compiles. */
  private layerFor(pass: Pass): Layer | undefined {
    const viewport = pass.context.viewportValue;
    if (viewport.width < 1 || viewport.height < 1) return undefined;
    if (this.painter.isFull) refuse(`${FRAMES_IN_FLIGHT} renders are waiting for the GPU`);
    const layer = this.painter.layerFor(pass);
    layer.aim(viewport.width, viewport.height, this.settings(Math.max(this.host.currentSamples, 1)));
    return layer;
  }

  private settings(targetSamples: number): Partial<ViewSettings> {
    const { samples = targetSamples, lodError, maxClusters, debug } = this.options;
    return { samples, lodError, maxClusters, debug };
  }

  private read(camera: Camera | undefined): void {
    const { library, walk } = this;
    library.walks++;
    library.hasFog = !!topOf(this.root).fog;
    library.leavesReceivers = this.host.shadowMap.enabled && !this.options.approximate;
    walk.camera = camera;
    walk.layers = camera?.layers.mask ?? walk.layers;
    this.findings = new Findings();
    this.tree.visit(walk, this.findings, 0);
    library.sweep();
    for (const { object, reason } of this.findings.handed) if (reason) this.tell(object, reason);
  }

  private paint(layer: Layer, lights: Light[]): void {
    const effects = missingEffects(this.host, topOf(this.root), lights, this.findings.shadowed);
    this.unreached = [...effects, ...this.library.lights.set(lights)];
    this.painter.paint(layer);
    for (const { object, reason } of this.unreached) this.tell(object, reason, '');
  }

  private tell(object: Object3D, reason: string, outcome = 'three.js draws it, since '): void {
    if (this.heard.has(reason)) return;
    this.heard.add(reason);
    if (this.options.onNotice) this.options.onNotice({ object, reason });
    else console.warn(`Drawless: ${object.type} ${object.name ? `'${object.name}'` : object.id}: ${outcome}${reason}`);
  }

  /** From a child of the root down to `object`. */
  private pathTo(object: Object3D | null): Object3D[] {
    this.check();
    if (object === this.root) return [];
    if (!object?.isObject3D) refuse('The object must be the root of the takeover, or below it');
    return [...this.pathTo(object.parent), object];
  }

  private check(): void {
    if (this.disposed) throw new DrawlessError('disposed', 'The takeover was disposed');
  }
}
