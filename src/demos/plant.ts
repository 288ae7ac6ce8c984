import {
  box,
  type CameraChanges,
  cylinder,
  type Material,
  type Mesh,
  type Scene,
  type SceneNode,
  sphere,
  torus,
  type Vec3,
} from '../api.js';

const UNITS_A_SIDE = 16;
const UNIT_SIZE = 18;
const STOREY = 3.5;
/** Rotations that lay a shape's Y axis along X, Y and Z. */
const ALONG = [
  [0, 0, Math.SQRT1_2, Math.SQRT1_2],
  [0, 0, 0, 1],
  [Math.SQRT1_2, 0, 0, Math.SQRT1_2],
];

/** A chemical plant in which every beam, pipe and flange is an object of its own. */
export function plant(scene: Scene): CameraChanges {
  const kit = new Kit(scene);
  // The camera looks away from the default sun.
  scene.setLighting({ sunDirection: [0.5, 0.62, -0.6] });
  const side = UNITS_A_SIDE * UNIT_SIZE;
  const paving = { texture: scene.createTexture(pavingImage()), scale: [side / 3, side / 3] };
  const ground = scene.createMaterial({ baseColorTexture: paving, roughness: 0.9 });
  scene.add({
    name: 'Paving',
    mesh: kit.box,
    material: ground,
    position: [side / 2 - 9, -0.5, side / 2 - 9],
    scale: [side, 1, side],
  });
  for (let i = 0; i < UNITS_A_SIDE ** 2; i++) {
    const position = [(i % UNITS_A_SIDE) * UNIT_SIZE, 0, Math.floor(i / UNITS_A_SIDE) * UNIT_SIZE];
    kit.unit = scene.add({ name: `Unit ${i + 1}`, position });
    [kit.tower, kit.tanks, kit.tower, kit.sphereTank, kit.columns][Math.floor(kit.random() * 5)].call(kit);
    kit.pipeRack();
  }
  return { eye: [4, 30, 2], target: [52, 2, 66], fov: 48 };
}

class Kit {
  readonly box: Mesh;
  unit: SceneNode | undefined;
  private readonly rod: Mesh;
  private readonly drum: Mesh;
  private readonly ball: Mesh;
  private readonly ring: Mesh;
  private readonly steel: Material;
  private readonly white: Material;
  private readonly yellow: Material;
  private readonly paints: Material[];
  private seed = 7;

  constructor(private readonly scene: Scene) {
    const shapes = [box(), cylinder(0.5, 1, 12), cylinder(0.5, 1, 48), sphere(0.5, 48), torus(0.5, 0.012, 32)];
    [this.box, this.rod, this.drum, this.ball, this.ring] = shapes.map((shape) => scene.createMesh(shape));
    const paint = (baseColor: number[], metallic = 0) => scene.createMaterial({ baseColor, metallic, roughness: 0.4 });
    this.steel = paint([0.1, 0.14, 0.2]);
    this.white = paint([0.8, 0.8, 0.78], 0.2);
    this.yellow = paint([0.9, 0.55, 0.04]);
    this.paints = [paint([0.62, 0.07, 0.04]), paint([0.04, 0.25, 0.6]), paint([0.05, 0.4, 0.3]), this.white];
  }

  random(): number {
    this.seed = (this.seed * 16807) % 2147483647;
    return this.seed / 2147483647;
  }

  tower(): void {
    const storeys = 2 + Math.floor(this.random() * 4);
    for (let y = STOREY; y <= storeys * STOREY; y += STOREY) {
      for (const a of [-4.5, 0, 4.5]) {
        for (const b of [-4.5, 0, 4.5])
          this.put('Post', this.box, this.steel, [a, y - STOREY / 2, b], [0.25, STOREY, 0.25]);
        this.put('Beam', this.box, this.steel, [a, y, 0], [0.2, 0.3, 9.25]);
        this.put('Beam', this.box, this.steel, [0, y, a], [9.25, 0.28, 0.2]);
      }
      for (const edge of [-4.5, 4.5]) {
        for (const up of [0.6, 1.1]) {
          this.put('Rail', this.rod, this.yellow, [0, y + up, edge], [0.07, 9, 0.07], 0);
          this.put('Rail', this.rod, this.yellow, [edge, y + up, 0], [0.07, 9, 0.07], 2);
        }
        for (let along = -4.5; along <= 4.5; along += 1.5) {
          this.put('Baluster', this.rod, this.yellow, [along, y + 0.55, edge], [0.06, 1.1, 0.06]);
          this.put('Baluster', this.rod, this.yellow, [edge, y + 0.55, along], [0.06, 1.1, 0.06]);
        }
      }
      for (const z of [-2.25, 2.25]) this.vessel([0, y + 1.2, z], 2, 4 + this.random() * 2, 0, this.paint());
    }
  }

  tanks(): void {
    const height = 4 + this.random() * 4;
    const band = this.paint();
    for (const [x, z] of [
      [-3, -3],
      [3, -3],
      [-3, 3],
      [3, 3],
    ]) {
      this.put('Tank', this.drum, this.white, [x, height / 2, z], [5, height, 5]);
      this.put('Band', this.drum, band, [x, height - 1, z], [5.05, 0.6, 5.05]);
      this.put('Tank roof', this.ball, this.white, [x, height, z], [5, 1.2, 5]);
      this.railing([x, height, z], 5);
    }
  }

  sphereTank(): void {
    this.put('Sphere', this.ball, this.white, [0, 6.5, 0], [10, 10, 10]);
    this.around(10, 9.8, (x, z) => this.put('Leg', this.rod, this.steel, [x, 3.25, z], [0.4, 6.5, 0.4]));
    this.put('Platform', this.drum, this.steel, [0, 11.4, 0], [3.5, 0.15, 3.5]);
    this.railing([0, 11.4, 0], 3.5);
  }

  columns(): void {
    for (const [x, z] of [
      [-3, -2],
      [3, -3],
      [1, 3],
    ]) {
      const height = 10 + this.random() * 12;
      this.vessel([x, height / 2, z], 2.2, height, 1, this.white);
      this.pipe([x + 1.4, height / 2, z], height, 0.35, 1, this.paint());
      for (let y = 5; y < height; y += 5) {
        this.put('Platform', this.drum, this.steel, [x, y, z], [4.2, 0.12, 4.2]);
        this.railing([x, y, z], 4.2);
      }
    }
  }

  pipeRack(): void {
    for (const along of [-6, 0, 6]) {
      for (const across of [7.6, 10.4]) this.put('Post', this.box, this.steel, [along, 1.5, across], [0.2, 3, 0.2]);
      this.put('Beam', this.box, this.steel, [along, 3, 9], [0.22, 0.2, 3]);
    }
    this.paints.forEach((paint, i) => {
      this.pipe([0, 3.35, 8 + i * 0.65], UNIT_SIZE, 0.45, 0, paint);
      this.pipe([8 + i * 0.65, 0.6, 0], UNIT_SIZE, 0.4, 2, paint);
    });
  }

  private paint(): Material {
    return this.paints[Math.floor(this.random() * this.paints.length)];
  }

  private put(name: string, mesh: Mesh, material: Material, position: Vec3, scale: Vec3, axis = 1): void {
    this.scene.add({ name, mesh, material, position, scale, rotation: ALONG[axis], parent: this.unit });
  }

  private pipe(center: Vec3, length: number, width: number, axis: number, paint: Material): void {
    this.put('Pipe', this.rod, paint, center, [width, length, width], axis);
    for (let along = 1.5 - length / 2; along < length / 2; along += 3) {
      this.put('Flange', this.rod, this.steel, shifted(center, axis, along), [width * 1.35, 0.12, width * 1.35], axis);
    }
  }

  private vessel(center: Vec3, width: number, length: number, axis: number, paint: Material): void {
    this.put('Vessel', this.drum, paint, center, [width, length, width], axis);
    for (const end of [-length / 2, length / 2]) {
      this.put('Vessel head', this.ball, paint, shifted(center, axis, end), [width, width * 0.6, width], axis);
    }
  }

  private railing([x, y, z]: Vec3, width: number): void {
    for (const up of [0.55, 1.1]) this.put('Rail', this.ring, this.yellow, [x, y + up, z], [width, 3, width]);
    this.around(12, width, (dx, dz) =>
      this.put('Baluster', this.rod, this.yellow, [x + dx, y + 0.55, z + dz], [0.06, 1.1, 0.06]),
    );
  }

  private around(count: number, width: number, put: (x: number, z: number) => void): void {
    for (let i = 0; i < count; i++) {
      put((Math.cos((i / count) * 2 * Math.PI) * width) / 2, (Math.sin((i / count) * 2 * Math.PI) * width) / 2);
    }
  }
}

function shifted(point: Vec3, axis: number, distance: number): Vec3 {
  return point.map((value, i) => (i === axis ? value + distance : value)) as Vec3;
}

/** A concrete slab with a joint along two edges. */
function pavingImage() {
  const size = 64;
  const data = new Uint8Array(size * size * 4);
  for (let i = 0; i < size * size; i++) {
    const grey = i % size === 0 || i < size ? 110 : 158;
    data.set([grey, grey - 2, grey - 6, 255], i * 4);
  }
  return { width: size, height: size, data };
}
