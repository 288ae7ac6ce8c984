import { type CameraChanges, cylinder, type MeshData, type NodeOptions, type Scene, sphere } from '../api.js';

/** A tooth's share of its gear's diameter. All sizes here are in millimetres. */
const MODULE = 3;
const SUN_TEETH = 18;
const PLANET_TEETH = 18;
const RING_TEETH = SUN_TEETH + 2 * PLANET_TEETH;
const ORBIT = ((SUN_TEETH + PLANET_TEETH) * MODULE) / 2;
/** The corners of one tooth and its gap: a share of the pitch, and modules out from the pitch circle. */
const TOOTH = [
  [-0.34, -1],
  [-0.24, 0],
  [-0.1, 1],
  [0.1, 1],
  [0.24, 0],
  [0.34, -1],
];

/** The corners of a closed line around the Y axis, each as an angle and a radius. */
type Rim = number[][];

/** A planetary gearbox at its true size. Every part is a closed solid, so a section through it is capped. */
export function gearbox(scene: Scene): CameraChanges {
  const finish = (name: string, baseColor: number[], metallic: number) => ({
    material: scene.createMaterial({ baseColor, metallic, roughness: 0.38 }),
    extras: { material: name },
  });
  const iron = finish('Cast iron, painted', [0.03, 0.17, 0.42], 0);
  const steel = finish('Steel 16MnCr5', [0.6, 0.62, 0.66], 0.8);
  const bronze = finish('Bronze CuSn12', [0.85, 0.5, 0.17], 0.7);
  const alloy = finish('Aluminium 7075, anodised', [0.6, 0.06, 0.04], 0.4);
  const black = finish('Steel 10.9, blackened', [0.06, 0.06, 0.07], 0.5);
  const root = scene.add({ name: 'Gearbox', scale: 0.001, extras: { ratio: `${1 + RING_TEETH / SUN_TEETH}:1` } });
  let parent = root;
  const startGroup = (name: string) => {
    parent = scene.add({ name, parent: root });
  };
  const put = (name: string, shape: MeshData, y: number, look: NodeOptions) =>
    scene.add({ ...look, name, parent, mesh: scene.createMesh(shape), position: [0, y, 0] });
  const around = (count: number, radius: number, name: string, shape: MeshData, y: number, look: NodeOptions) => {
    const mesh = scene.createMesh(shape);
    circle(radius, count).forEach(([angle], i) => {
      const position = [Math.sin(angle) * radius, y, Math.cos(angle) * radius];
      scene.add({ ...look, name: `${name} ${i + 1}`, parent, mesh, position });
    });
  };
  const geared = (look: typeof steel, teeth: number) => ({
    ...look,
    extras: { ...look.extras, teeth, module: MODULE },
  });
  const tube = (outer: number, inner: number, height: number, sides = 96) => plate(circle(outer, sides), inner, height);

  startGroup('Housing');
  put('Foot', tube(118, 30, 10), 5, iron);
  put('Case', tube(102, 86, 30), 25, iron);
  put('Ring gear', plate(teeth(RING_TEETH, 0), 102, 24), 52, geared(steel, RING_TEETH));
  around(12, 94, 'Bolt', cylinder(3, 56, 16), 44, black);
  around(12, 94, 'Nut', tube(6, 3, 5, 6), 66.5, black);
  startGroup('Input');
  put('Input shaft', cylinder(12, 100, 48), 16, steel);
  put('Outer race', tube(30, 25, 14), 7, steel);
  put('Inner race', tube(17, 12, 14), 7, steel);
  around(14, 21, 'Ball', sphere(4, 24), 7, steel);
  put('Sun gear', plate(teeth(SUN_TEETH, 0), 12, 24), 52, geared(steel, SUN_TEETH));
  startGroup('Planets');
  around(3, ORBIT, 'Planet gear', plate(teeth(PLANET_TEETH, 0.5), 9, 22), 52, geared(bronze, PLANET_TEETH));
  around(3, ORBIT, 'Bush', tube(9, 6, 26, 48), 53, black);
  around(3, ORBIT, 'Pin', cylinder(6, 40, 32), 59, steel);
  startGroup('Output');
  const lobes = circle(0, 120).map(([angle]) => [angle, 22 + 43 * ((1 + Math.cos(3 * angle)) / 2) ** 2.5]);
  put('Carrier', plate(lobes, 14, 8), 72, alloy);
  put('Output shaft', tube(14, 7, 50, 48), 93, steel);
  return { eye: [0.2, 0.33, 0.3], target: [0, 0.03, 0], fov: 35 };
}

function circle(radius: number, corners: number): Rim {
  return Array.from({ length: corners }, (_, i) => [(i / corners) * 2 * Math.PI, radius]);
}

/** `turn` is in teeth. */
function teeth(count: number, turn: number): Rim {
  return circle(0, count).flatMap(([angle]) =>
    TOOTH.map(([along, out]) => [angle + ((along + turn) / count) * 2 * Math.PI, (count / 2 + out) * MODULE]),
  );
}

/** The solid between a rim and a circle, which is inside or outside it. Without normals it is shaded flat. */
function plate(rim: Rim, radius: number, height: number): MeshData {
  const positions = rim.flatMap(([angle, own]) => {
    const [inner, outer] = [own, radius].sort((a, b) => a - b);
    const corner = (out: number, up: number) => [Math.sin(angle) * out, (up * height) / 2, Math.cos(angle) * out];
    return [corner(inner, 1), corner(outer, 1), corner(outer, -1), corner(inner, -1)].flat();
  });
  const at = (step: number, corner: number) => (step % rim.length) * 4 + (corner % 4);
  const indices = rim.flatMap((_, i) =>
    [0, 1, 2, 3].flatMap((c) => [at(i, c), at(i, c + 1), at(i + 1, c + 1), at(i, c), at(i + 1, c + 1), at(i + 1, c)]),
  );
  return { positions, indices };
}
