import { INTERPOLATIONS, PATHS, type SkinData } from '../../formats/model-data.js';
import type { Box } from '../../geometry/bounds.js';
import { Reach } from '../../geometry/layout.js';
import { type ComputeProgram, uniform, writes } from '../../gpu/program.js';
import { numbered, wgslConstants } from '../../gpu/struct.js';
import { GROUP_INDEX, Kernel } from '../code/kernel.js';
import { Anchor, inTables, Joint, LINKED, Mesh as MeshRecord, Pose, State } from '../layout.js';
import type { Mesh } from '../mesh.js';
import transforms from '../transforms.wgsl';
import { type SceneBindings, Updater } from '../updater.js';
import animate from './animate.wgsl';
import { Channel, Fixture, Job, NO_NODE, Player, RigNode, RigPart } from './layout.js';
import { Players, splitTime } from './players.js';
import type { Fixed, Rig } from './rig.js';
import sample from './sample.wgsl';

const ANIMATE_GROUP_SIZE = 32;
const RECORDS = {
  ANCHOR: Anchor,
  JOINT: Joint,
  MESH: MeshRecord,
  POSE: Pose,
  REACH: Reach,
  CHANNEL: Channel,
  FIXTURE: Fixture,
  PLAYER: Player,
  RIG_NODE: RigNode,
  RIG_PART: RigPart,
};

const program: ComputeProgram = {
  label: 'animate',
  bindings: { job: uniform('Job'), tables: writes('array<vec4u>') },
  code: () =>
    [
      wgslConstants({ ANIMATE_GROUP_SIZE, NO_NODE }),
      wgslConstants(State, 'IS_'),
      wgslConstants(numbered(PATHS), 'PATH_'),
      wgslConstants(Object.fromEntries(INTERPOLATIONS.map((name, i) => [name, i])), 'INTERPOLATION_'),
      ...Object.entries(RECORDS).map(
        ([name, record]) => wgslConstants({ [name]: record.quads }, 'QUADS_OF_') + record.loaderFrom(inTables),
      ),
      ...[Joint, MeshRecord, Pose].map((record) => record.storerTo(inTables)),
      Job.wgsl,
      GROUP_INDEX,
      transforms,
      sample,
      animate,
    ].join('\n'),
};

/** A mesh that every player has a posed copy of. */
export interface PosedPart {
  mesh: Mesh;
  /** The model's index of the node that draws it. */
  node: number;
  skin: SkinData | undefined;
  restWeights: number[];
  /** What places it within its instance. */
  fixture: Fixed;
  /** Around its rest pose, within its instance. */
  box: Box;
}

const POSED_QUADS = MeshRecord.quads + Pose.quads;
const PART_QUADS = RigPart.quads + Fixture.quads;

/** Copies of one model, each with its own player. One dispatch poses them all. */
export class Troupe extends Updater {
  readonly programs = [program];
  readonly players: Players;
  readonly blockQuads: number;
  private readonly blocks: number;
  private readonly partsAt: number;
  private readonly kernel: Kernel<keyof typeof Job.at>;
  private posedFor = { time: NaN, drawVersion: NaN };

  constructor(
    private readonly rig: Rig,
    private readonly parts: PosedPart[],
    count: number,
  ) {
    const { store } = rig;
    super(store);
    const weightQuads = parts.map(({ mesh }) => Math.ceil((mesh.deformation?.targetCount ?? 0) / 4));
    const allWeightQuads = weightQuads.reduce((sum, quads) => sum + quads, 0);
    this.blockQuads = this.posedAt(parts.length) + allWeightQuads;
    try {
      this.kernel = this.own(new Kernel(store.gpu, Job));
      this.players = new Players(store, rig.clips, this.allocate(count * Player.quads), count, () => this.invalidate());
      this.partsAt = this.allocate(parts.length * PART_QUADS + allWeightQuads);
      this.blocks = this.allocate(count * this.blockQuads);
    } catch (error) {
      this.dispose();
      throw error;
    }
    rig.addUsers(1);
    store.needs.poses++;
    this.own({ dispose: () => [rig.addUsers(-1), store.needs.poses--] });

    for (let i = 0, weights = 0; i < parts.length; weights += weightQuads[i++]) this.writePart(i, weights, count);
  }

  /** Of the first player's. Each other player's is `blockQuads` further on. */
  posedMeshOf(part: number): number {
    return this.blocks + this.posedAt(part);
  }

  /** Links the first player's anchor of a node to another, and returns its address. */
  link(node: number, parent: number): number {
    const { tables } = this.store;
    const address = this.blocks + node * Anchor.quads;
    Anchor.write(tables, address, { cell: [LINKED, parent, 0] });
    tables.touch(address, Anchor.quads);
    this.invalidate();
    return address;
  }

  override get isDue(): boolean {
    const { time, drawVersion } = this.store;
    // A posed mesh is a copy of the mesh's record, which changes when its levels arrive.
    const { posedFor, players } = this;
    return super.isDue || drawVersion !== posedFor.drawVersion || players.moveBetween(posedFor.time, time);
  }

  protected record({ tables }: SceneBindings): void {
    const { rig, players, blocks, blockQuads } = this;
    const { time, drawVersion } = this.store;
    const [seconds, fraction] = splitTime(time);
    this.posedFor = { time, drawVersion };
    const lists = {
      players: [players.address, players.count],
      nodes: rig.nodes,
      joints: rig.joints,
      parts: [this.partsAt, this.parts.length],
    };
    this.kernel.start({ seconds, fraction, ...lists, blocks, blockQuads });
    this.kernel.dispatch(program, { tables }, players.count);
  }

  private posedAt(part: number): number {
    return this.rig.nodes[1] * Anchor.quads + this.rig.joints[1] * Joint.quads + part * POSED_QUADS;
  }

  private allocate(size: number): number {
    const { tables } = this.store;
    const quads = Math.max(size, 1);
    const address = tables.allocate(quads);
    this.own({ dispose: () => tables.free(address, quads) });
    return address;
  }

  private writePart(index: number, weightsBefore: number, count: number): void {
    const { rig, parts } = this;
    const { tables } = this.store;
    const { mesh, node, skin, restWeights, fixture, box } = parts[index];
    const { address: deformation = 0, jointCount = 0, targetCount = 0 } = mesh.deformation ?? {};
    const weightsAt = (this.partsAt + parts.length * PART_QUADS + weightsBefore) * 4;
    tables.f32.set(restWeights.slice(0, targetCount), weightsAt);
    RigPart.write(tables, this.partsAt + index * PART_QUADS, {
      mesh: mesh.address,
      deformation,
      firstJoint: skin && rig.firstJoints.get(skin),
      jointCount,
      channels: rig.clips.channelsOf(node),
      targetCount,
      restWeights: weightsAt,
      weightsAt: this.posedAt(parts.length) + weightsBefore,
    });
    rig.writeFixture(this.partsAt + index * PART_QUADS + RigPart.quads, fixture);
    // The GPU overwrites its copies of these.
    for (let player = 0; player < count; player++)
      MeshRecord.write(tables, this.posedMeshOf(index) + player * this.blockQuads, { ...box, geometry: mesh.address });
  }
}
