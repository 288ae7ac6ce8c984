import { NO_EFFECTS, type Renderer, type Scene, type View, type ViewSettings } from 'drawless';
import {
  BufferGeometry,
  type Camera,
  CustomBlending,
  DepthTexture,
  DoubleSide,
  Float32BufferAttribute,
  FloatType,
  HalfFloatType,
  Mesh,
  NodeMaterial,
  OneFactor,
  OneMinusSrcAlphaFactor,
  RenderTarget,
  type Texture,
  TSL,
  Vector2,
  Vector4,
  type WebGPURenderer,
} from 'three/webgpu';

/**
 * One camera's picture: Drawless paints linear colour and reversed depth into a target, and a triangle over the whole
 * viewport brings them into three.js's pass. That pass is open while three.js draws, so Drawless cannot paint into it.
 */
export class Layer {
  readonly mesh: Mesh<BufferGeometry, NodeMaterial>;
  readonly view: View;
  private readonly target = new RenderTarget(1, 1, {
    type: HalfFloatType,
    depthTexture: new DepthTexture(1, 1, FloatType),
  });
  private readonly size = TSL.uniform(new Vector2());
  /** The projection's elements 10, 11, 14 and 15, which turn depth back into z. */
  private readonly depthTerms = TSL.uniform(new Vector4());
  private attachments: { color: GPUTexture; depth: GPUTexture };

  constructor(
    private readonly host: WebGPURenderer,
    drawless: Renderer,
    scene: Scene,
    private readonly camera: Camera,
  ) {
    this.attachments = this.allocate(1, 1);
    this.view = drawless.createView({ scene, target: this.attachments, toneMap: 'none', ...NO_EFFECTS });
    const corners = new Float32BufferAttribute([-1, -1, 0, 3, -1, 0, -1, 3, 0], 3);
    this.mesh = new Mesh(new BufferGeometry().setAttribute('position', corners), this.createMaterial());
    this.mesh.name = 'Drawless';
  }

  /** Throws if Drawless cannot take the camera's projection. */
  aim(width: number, height: number, settings: Partial<ViewSettings>): void {
    const { camera, view, target } = this;
    const projection = [...camera.projectionMatrix.elements];
    // Reversed depth in floats is precise enough to be turned into any other kind.
    for (let at = 2; at < 16 && !camera.reversedDepth; at += 4) projection[at] = projection[at + 1] - projection[at];
    view.setCamera({ worldMatrix: camera.matrixWorldInverse.clone().invert().elements, projection });
    view.configure(settings);
    this.depthTerms.value.set(projection[10], projection[11], projection[14], projection[15]);
    if (width === target.width && height === target.height) return;
    this.attachments = this.allocate(width, height);
    view.setTarget(this.attachments);
  }

  clear(encoder: GPUCommandEncoder): void {
    const { color, depth } = this.attachments;
    const pass = encoder.beginRenderPass({
      label: 'clear layer',
      colorAttachments: [{ view: color.createView(), loadOp: 'clear', storeOp: 'store' }],
      depthStencilAttachment: {
        view: depth.createView(),
        depthLoadOp: 'clear',
        depthClearValue: 0,
        depthStoreOp: 'store',
      },
    });
    pass.end();
  }

  dispose(): void {
    this.view.dispose();
    this.target.dispose();
    this.mesh.geometry.dispose();
    this.mesh.material.dispose();
  }

  private allocate(width: number, height: number): Layer['attachments'] {
    const { host, target } = this;
    const backend = host.backend as unknown as { get(texture: Texture | null): { texture: GPUTexture } };
    target.setSize(width, height);
    // Not `initRenderTarget`, which overwrites the state of any open pass whose target has the same format.
    host.initTexture(target.texture);
    this.size.value.set(width, height);
    return { color: backend.get(target.texture).texture, depth: backend.get(target.depthTexture).texture };
  }

  private createMaterial(): NodeMaterial {
    const { host, target, depthTerms } = this;
    const corner = TSL.positionGeometry.xy;
    const pixel = TSL.ivec2(TSL.varying(corner.mul(TSL.vec2(0.5, -0.5)).add(0.5)).mul(this.size));
    const color = TSL.textureLoad(target.texture, pixel);
    const depth = TSL.textureLoad(target.depthTexture as DepthTexture, pixel).x;
    const viewZ = depthTerms.z.sub(depth.mul(depthTerms.w)).div(depth.mul(depthTerms.y).sub(depthTerms.x));

    const material = new NodeMaterial();
    material.vertexNode = TSL.vec4(corner, 0.5, 1);
    material.maskNode = color.a.greaterThan(0);
    // three.js's fog needs straight alpha and the distance.
    material.colorNode = TSL.vec4(color.rgb.div(color.a), color.a);
    material.contextNode = TSL.context({ getViewZ: () => viewZ });
    if (host.logarithmicDepthBuffer && !('isOrthographicCamera' in this.camera))
      material.depthNode = TSL.viewZToLogarithmicDepth(viewZ, TSL.cameraNear, TSL.cameraFar);
    else material.depthNode = host.reversedDepthBuffer ? depth : depth.oneMinus();
    // Blended, for anti-aliased edges, and yet in the list of opaque objects.
    material.setValues({ blending: CustomBlending, blendSrc: OneFactor, blendDst: OneMinusSrcAlphaFactor });
    material.setValues({ name: 'Drawless', premultipliedAlpha: true, side: DoubleSide });
    return material;
  }
}
