// Seeded random changes, made alike to a scene and to a plain description from which it can be built afresh.
import { seededRandom } from '../../bench/scenes/random.js';
import { box, cylinder, sphere, torus } from '../../dist/node/index.js';

/** Past this many, a removal takes the place of an addition. */
const MOST_NODES = 60;
const POOL = 6;

export class Churn {
  /** Parents come before their children. Each entry has its `options`, and the `handle` that they made. */
  nodes = [];

  constructor(scene, seed) {
    this.scene = scene;
    this.random = seededRandom(seed);
    const pool = (make) => Array.from({ length: POOL }, make);
    this.textures = pool(() => this.#make('createTexture', this.#image()));
    this.meshes = pool(() => this.#make('createMesh', this.#shape()));
    this.materials = pool(() => this.#material());
  }

  between = (low, high) => low + this.random() * (high - low);
  below = (count) => Math.floor(this.random() * count);
  oneOf = (list) => list[this.below(list.length)];
  vector = (size) => [0, 1, 2].map(() => this.between(-size, size));

  /** Makes one change, and returns its name. */
  change() {
    const isFull = this.nodes.length > MOST_NODES;
    const name = this.nodes.length < 5 ? 'add' : isFull ? 'remove' : this.oneOf(NAMES);
    CHANGES[name](this, this.oneOf(this.nodes));
    return name;
  }

  /** Builds what the description says in another scene. */
  build(scene) {
    const made = new Map();
    const once = (entry, make) => made.get(entry) ?? made.set(entry, make()).get(entry);
    const textureOf = (entry) => entry && once(entry, () => scene.createTexture(entry.options));
    const materialOf = (entry) =>
      once(entry, () => scene.createMaterial({ ...entry.options, baseColorTexture: textureOf(entry.texture) }));
    for (const node of this.nodes) {
      const { mesh, material, parent, options, state } = node;
      const parts = mesh && { mesh: once(mesh, () => scene.createMesh(mesh.options)), material: materialOf(material) };
      const handle = scene[options.count ? 'addInstances' : 'add']({ ...options, ...parts, parent: made.get(parent) });
      handle.setState(state);
      made.set(node, handle);
    }
  }

  /** A node and all that is below it. */
  familyOf(node) {
    const family = new Set([node]);
    for (const each of this.nodes) if (family.has(each.parent)) family.add(each);
    return family;
  }

  transform() {
    const size = this.between(0.6, 1.3);
    return {
      position: this.vector(2.5),
      rotation: [...this.vector(1), 0.5],
      scale: [this.oneOf([size, -size]), size, size],
    };
  }

  matrices(count) {
    return Float32Array.from(
      Array.from({ length: count }, () => [
        0.4,
        0.1,
        0,
        0,
        -0.1,
        0.4,
        0.1,
        0,
        0,
        -0.1,
        0.4,
        0,
        ...this.vector(4),
        1,
      ]).flat(),
    );
  }

  colors = (count) => Float32Array.from({ length: count * 3 }, this.random);

  /** Puts a new one in a pool. The old one lives on in what uses it. */
  replace(pool) {
    const makers = {
      textures: () => this.#make('createTexture', this.#image()),
      meshes: () => this.#make('createMesh', this.#shape()),
      materials: () => this.#material(),
    };
    const [old] = this[pool].splice(this.below(POOL), 1, makers[pool]());
    old.handle.dispose();
  }

  update(pool) {
    const entry = this.oneOf(this[pool]);
    entry.options = { textures: () => this.#image(), meshes: () => this.#shape(), materials: () => this.#factors() }[
      pool
    ]();
    entry.handle.update(entry.options);
  }

  #make(method, options) {
    return { options, handle: this.scene[method](options) };
  }

  #image() {
    const [width, height] = [1 + this.below(40), 1 + this.below(40)];
    return { width, height, data: Uint8Array.from({ length: width * height * 4 }, () => this.below(256)) };
  }

  #shape() {
    const [size, segments] = [this.between(0.3, 0.8), 4 + this.below(24)];
    const scribble = (topology) => ({ positions: [0, 1, 2, 3].flatMap(() => this.vector(size)), topology });
    const shapes = [
      () => box(size, size * 1.3, size * 0.8),
      () => sphere(size, segments),
      () => torus(size, 0.15, segments),
      () => cylinder(0.2, size * 2, segments),
      () => scribble(this.oneOf(['lines', 'points'])),
    ];
    return this.oneOf(shapes)();
  }

  #factors() {
    return {
      baseColor: [...this.colors(1)],
      doubleSided: this.random() < 0.5,
      alphaMode: this.oneOf(['opaque', 'mask']),
    };
  }

  #material() {
    const [options, texture] = [this.#factors(), this.oneOf([undefined, this.oneOf(this.textures)])];
    return { options, texture, handle: this.scene.createMaterial({ ...options, baseColorTexture: texture?.handle }) };
  }
}

const PLAIN = { visible: true, color: null };
const isGroup = ({ mesh }) => !mesh;

function add(churn, count, isDrawn = true) {
  const parent = churn.oneOf([undefined, churn.oneOf(churn.nodes.filter(isGroup))]);
  const [mesh, material] = isDrawn ? [churn.oneOf(churn.meshes), churn.oneOf(churn.materials)] : [];
  const copies = count && { count, transforms: churn.matrices(count), colors: churn.colors(count) };
  const options = { ...churn.transform(), ...copies };
  const given = { ...options, parent: parent?.handle, mesh: mesh?.handle, material: material?.handle };
  const handle = churn.scene[count ? 'addInstances' : 'add'](given);
  churn.nodes.push({ options, parent, mesh, material, handle, state: parent?.state ?? PLAIN });
}

const CHANGES = {
  add: (churn) => add(churn),
  addAnother: (churn) => add(churn),
  addGroup: (churn) => add(churn, undefined, false),
  addSet: (churn) => add(churn, 1 + churn.below(churn.oneOf([5, 300]))),
  remove(churn, node) {
    const family = churn.familyOf(node);
    churn.nodes = churn.nodes.filter((each) => !family.has(each));
    node.handle.remove();
  },
  move(churn, node) {
    const transform = churn.transform();
    Object.assign(node.options, transform);
    node.handle.setTransform(transform);
  },
  reparent(churn, node) {
    const family = churn.familyOf(node);
    node.parent = churn.oneOf([undefined, ...churn.nodes.filter((each) => isGroup(each) && !family.has(each))]);
    node.handle.setParent(node.parent?.handle);
    churn.nodes = [...churn.nodes.filter((each) => !family.has(each)), ...family];
  },
  setParts(churn, node) {
    if (isGroup(node)) return;
    Object.assign(node, { mesh: churn.oneOf(churn.meshes), material: churn.oneOf(churn.materials) });
    node.handle.setMesh(node.mesh.handle, node.material.handle);
  },
  setCopies(churn, { options, handle }) {
    if (!options.count) return;
    const first = churn.below(options.count);
    const count = 1 + churn.below(options.count - first);
    const [matrices, colors] = [churn.matrices(count), churn.colors(count)];
    options.transforms.set(matrices, first * 16);
    options.colors.set(colors, first * 3);
    handle.setTransforms(matrices, first);
    handle.setColors(colors, first);
  },
  setState(churn, node) {
    const changes = churn.oneOf([
      { visible: churn.random() < 0.7 },
      { color: churn.oneOf([null, [...churn.colors(1)]]) },
    ]);
    for (const each of churn.familyOf(node)) each.state = { ...each.state, ...changes };
    node.handle.setState(changes);
  },
  update: (churn) => churn.update(churn.oneOf(['meshes', 'materials', 'textures'])),
  replace: (churn) => churn.replace(churn.oneOf(['meshes', 'materials', 'textures'])),
};
const NAMES = Object.keys(CHANGES);
