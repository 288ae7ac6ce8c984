import {
  box,
  type CameraChanges,
  cylinder,
  type Material,
  type Scene,
  type SceneNode,
  sphere,
  type Vec3,
} from '../api.js';

const STOREYS = 5;
const STOREY = 3.6;
const BAY = 6;
/** The grid lines along and across the building. */
const XS = [-15, -9, -3, 3, 9, 15];
const ZS = [-9, -3, 3, 9];
const PANE = 1.5;

/** The shape, colour and properties of each kind of part. */
const KINDS = {
  Slab: ['box', [0.72, 0.71, 0.68], { material: 'Concrete C30/37', fireRating: 'REI 90' }],
  Column: ['rod', [0.55, 0.55, 0.54], { material: 'Concrete C40/50', loadBearing: true }],
  Beam: ['box', [0.45, 0.08, 0.04], { material: 'Steel S355', loadBearing: true }],
  Wall: ['box', [0.8, 0.76, 0.68], { material: 'Blockwork', fireRating: 'EI 60' }],
  Door: ['box', [0.42, 0.2, 0.07], { material: 'Oak', fireRating: 'EI 30' }],
  Step: ['box', [0.5, 0.5, 0.5], { material: 'Precast concrete' }],
  Window: ['box', [0.25, 0.45, 0.6, 0.35], { glazing: 'Triple', uValue: 0.7 }],
  Mullion: ['box', [0.03, 0.035, 0.045], { material: 'Aluminium' }],
  Fin: ['box', [0.6, 0.3, 0.11], { material: 'Larch' }],
  Duct: ['box', [0.1, 0.35, 0.75], { system: 'Supply air', material: 'Galvanised steel' }],
  'Air handler': ['box', [0.55, 0.6, 0.65], { system: 'Supply air', litresPerSecond: 4200 }],
  'Solar panel': ['box', [0.015, 0.03, 0.12], { system: 'Power', peakWatts: 420 }],
  Desk: ['box', [0.85, 0.85, 0.82], { material: 'Birch ply' }],
  Stool: ['rod', [0.85, 0.35, 0.03], { material: 'Wool felt' }],
  Lawn: ['box', [0.2, 0.33, 0.12], {}],
  Paving: ['box', [0.45, 0.44, 0.42], { material: 'Granite' }],
  Trunk: ['rod', [0.16, 0.09, 0.05], { species: 'Tilia cordata' }],
  Crown: ['ball', [0.1, 0.26, 0.07], { species: 'Tilia cordata' }],
} as const;

type Kind = keyof typeof KINDS;
/** Adds a part whose underside is at `foot`. */
type Put = (kind: Kind, foot: Vec3, size: Vec3) => void;

/** An office building whose parts have names and properties, grouped by level and trade as in a BIM export. */
export function office(scene: Scene): CameraChanges {
  const partsIn = partMaker(scene);
  scene.setLighting({ sunDirection: [-0.2, 0.7, 0.68] });
  site(partsIn(scene.add({ name: 'Site' })));
  for (let level = 0; level <= STOREYS; level++) {
    const elevation = level * STOREY;
    const name = level < STOREYS ? `Level ${level + 1}` : 'Roof';
    const parent = scene.add({
      name,
      position: [0, elevation, 0],
      extras: { elevation: Number(elevation.toFixed(2)) },
    });
    partsIn(parent)('Slab', [0, 0, 0], [31.6, 0.3, 19.6]);
    const trades =
      level < STOREYS
        ? { Structure: frame, Facade: facade, Core: core, Ventilation: ducts, Furniture: desks }
        : { Equipment: roof };
    for (const [name, build] of Object.entries(trades)) build(partsIn(scene.add({ name, parent })));
  }
  return { eye: [42, 30, 52], target: [0, 6, 0], fov: 38 };
}

function partMaker(scene: Scene): (parent: SceneNode) => Put {
  const [cube, rod, ball] = [box(), cylinder(0.5, 1, 24), sphere(0.5, 24)].map((shape) => scene.createMesh(shape));
  const meshes = { box: cube, rod, ball };
  const made: Partial<Record<Kind, { material: Material; count: number }>> = {};
  return (parent) =>
    (kind, [x, y, z], scale) => {
      const [shape, baseColor, properties] = KINDS[kind];
      const glass = baseColor.length > 3 ? ({ alphaMode: 'blend', roughness: 0.1 } as const) : {};
      made[kind] ??= { material: scene.createMaterial({ baseColor, ...glass }), count: 0 };
      const { material } = made[kind];
      const name = `${kind} ${++made[kind].count}`;
      const position = [x, y + scale[1] / 2, z];
      scene.add({
        mesh: meshes[shape],
        material,
        parent,
        name,
        position,
        scale,
        extras: { type: kind, ...properties },
      });
    };
}

function site(put: Put): void {
  put('Lawn', [0, -0.6, 0], [50, 0.5, 36]);
  put('Paving', [0, -0.1, 0], [36, 0.1, 24]);
  put('Paving', [0, -0.1, 15], [6, 0.1, 6]);
  for (const [x, z, height] of [
    [-21, 14, 5],
    [-14, 15, 4],
    [21.5, 14, 4.5],
    [21.5, -4, 5.5],
    [21.5, -12, 4],
    [-21.5, -8, 6],
  ]) {
    put('Trunk', [x, -0.1, z], [0.35, 2.6, 0.35]);
    put('Crown', [x, 2, z], [height * 0.85, height, height * 0.85]);
  }
}

function frame(put: Put): void {
  for (const x of XS) {
    for (const z of ZS) put('Column', [x, 0.3, z], [0.45, STOREY - 0.3, 0.45]);
    for (const z of ZS.slice(1)) put('Beam', [x, STOREY - 0.35, z - BAY / 2], [0.2, 0.35, BAY - 0.45]);
  }
}

function facade(put: Put): void {
  const height = STOREY - 0.3;
  for (const side of [-1, 1]) {
    for (let x = -15; x <= 15; x += PANE) {
      put('Mullion', [x, 0.3, side * 9.4], [0.08, height, 0.14]);
      if (x < 15) put('Window', [x + PANE / 2, 0.3, side * 9.4], [PANE - 0.08, height, 0.04]);
    }
    for (let z = -9; z <= 9; z += PANE) {
      put('Fin', [side * 15.5, 0.3, z], [0.5, height, 0.2]);
      if (z < 9) put('Window', [side * 15.4, 0.3, z + PANE / 2], [0.04, height, PANE - 0.2]);
    }
  }
}

function core(put: Put): void {
  const height = STOREY - 0.3;
  for (const side of [-1, 1]) {
    put('Wall', [side * 2.6, 0.3, 0], [0.2, height, 5.4]);
    put('Wall', [-0.5, 0.3, side * 2.6], [4, height, 0.2]);
    put('Wall', [2, 2.4, side * 2.6], [1, height - 2.1, 0.2]);
    put('Door', [2, 0.3, side * 2.6], [1, 2.1, 0.06]);
  }
  for (let step = 0; step < 17; step++) put('Step', [2 - step * 0.26, 0.3 + step * 0.19, 0], [0.26, 0.19, 1.4]);
}

function ducts(put: Put): void {
  for (const z of [-4.2, 4.2]) {
    put('Duct', [0, 2.8, z], [27, 0.4, 0.7]);
    for (const x of XS.slice(1)) put('Duct', [x - BAY / 2, 2.9, z + Math.sign(z) * 2.1], [0.35, 0.25, 3.5]);
  }
}

function desks(put: Put): void {
  for (let x = -13.5; x < 15; x += 3) {
    for (const z of Math.abs(x) > 5 ? [-6.5, 0, 6.5] : [-6.5, 6.5]) {
      put('Desk', [x, 0.3, z], [0.9, 0.74, 2.4]);
      for (const side of [-1, 1]) put('Stool', [x + side * 0.9, 0.3, z + side * 0.5], [0.45, 0.46, 0.45]);
    }
  }
}

function roof(put: Put): void {
  put('Wall', [0, 0.3, 0], [5.4, 2.6, 5.4]);
  for (const z of [-4.2, 4.2]) {
    put('Air handler', [-10, 0.3, z], [5, 1.8, 2.4]);
    put('Duct', [-4, 0.3, z], [7, 0.7, 0.9]);
  }
  for (let x = 5.5; x < 15; x += 2.1)
    for (let z = -7.5; z < 8; z += 2.5) put('Solar panel', [x, 0.3, z], [1.7, 0.15, 2.2]);
}
