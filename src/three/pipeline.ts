// Where Drawless enters three.js's frame: the renderer's drawing pipeline, which decides what a render draws.
import { DrawlessError } from 'drawless';
import {
  type Camera,
  type Light,
  type Material,
  type Mesh,
  type Object3D,
  StandardDrawingPipeline,
  type Vector4,
  type WebGPURenderer,
} from 'three/webgpu';
import type { Handed } from './tree.js';

type Clipping = Parameters<StandardDrawingPipeline['project']>[4];

/** three.js has one for each format of target, and another for a render inside a render. */
interface RenderContext {
  id: number;
  /** In pixels. */
  viewportValue: Vector4;
}

/** One call of `renderer.render`, as it reaches a root. */
export interface Pass {
  camera: Camera;
  context: RenderContext;
  isClipped: boolean;
}

/** What a pass draws in place of a root. */
export interface Substitute {
  handed: readonly Handed[];
  layer?: Mesh;
  /** Called once the pass's lights are known, and before three.js draws. */
  paint?(lights: Light[]): void;
}

export interface Client {
  /** Undefined has three.js draw the root as usual. */
  substitute(pass: Pass): Substitute | undefined;
  dispose(): void;
}

/** Leaves the scene as it is, so raycasts, clones, exports and other renderers see no difference. */
export class DrawlessPipeline extends StandardDrawingPipeline {
  private readonly clients = new Map<Object3D, Client>();
  private readonly unpainted: Substitute[] = [];
  private context: RenderContext | undefined;
  /** The pass's own render list. */
  private list: unknown;
  /** While set, three.js's walk stops at the children of the object that it was handed. */
  private isShallow = false;

  private constructor(private readonly replaced: StandardDrawingPipeline) {
    super();
  }

  /** Returns a function that undoes it. */
  static attach(renderer: WebGPURenderer, root: Object3D, client: Client): () => void {
    const current = renderer.drawingPipeline;
    if (!(current instanceof DrawlessPipeline) && current.constructor !== StandardDrawingPipeline)
      throw new DrawlessError(
        'invalid-argument',
        `The renderer's drawingPipeline is a ${current.constructor.name}, and must be the standard one`,
      );
    const pipeline = current instanceof DrawlessPipeline ? current : new DrawlessPipeline(current);
    if (pipeline.clients.has(root)) throw new DrawlessError('invalid-argument', 'The object is already taken over');
    pipeline.clients.set(root, client);
    renderer.drawingPipeline = pipeline;
    return () => {
      pipeline.clients.delete(root);
      if (pipeline.clients.size === 0 && renderer.drawingPipeline === pipeline)
        renderer.drawingPipeline = pipeline.replaced;
    };
  }

  override begin(camera: Camera, context: RenderContext): void {
    super.begin(camera, context);
    this.context = context;
    this.list = undefined;
    this.unpainted.length = 0;
    this.isShallow = false;
  }

  override beginRenderList(list: unknown): void {
    super.beginRenderList(list);
    this.list ??= list;
  }

  override project(object: Object3D, camera: Camera, groupOrder: number, list: unknown, clipping: Clipping): void {
    if (this.isShallow) return;
    const client = object.visible ? this.clients.get(object) : undefined;
    const substitute = client?.substitute({
      camera,
      context: this.context as RenderContext,
      isClipped: clipping.unionPlanes.length + clipping.intersectionPlanes.length > 0,
    });
    if (!substitute) {
      super.project(object, camera, groupOrder, list, clipping);
      return;
    }
    for (const handed of substitute.handed) {
      this.isShallow = !handed.isWhole;
      super.project(handed.object, camera, handed.groupOrder || groupOrder, list, clipping);
    }
    this.isShallow = false;
    const { layer } = substitute;
    if (!layer) return;
    // Last among its order's opaque objects, so that its edges blend with them.
    const farthest = camera.reversedDepth ? -Number.MAX_VALUE : Number.MAX_VALUE;
    this.pushRenderItem(list, layer, layer.geometry, layer.material as Material, groupOrder, farthest, null, clipping);
    this.unpainted.push(substitute);
  }

  override finishRenderList(list: { lightsArray: Light[] }): void {
    super.finishRenderList(list);
    // A bundle's list is finished in the middle of the walk, before all lights are known.
    if (list !== this.list) return;
    for (const substitute of this.unpainted.splice(0)) substitute.paint?.(list.lightsArray);
  }

  /** three.js calls this when its renderer is disposed. */
  override dispose(): void {
    for (const client of this.clients.values()) client.dispose();
  }
}
