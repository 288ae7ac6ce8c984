import type { Bounds, Instances, ObjectRef, ObjectState, SceneNode } from 'drawless';
import type { Selected } from 'drawless/controls';
import type { Content } from '../open/load.js';
import type { Overlay, Pen } from '../stage/overlay.js';
import type { Stage } from '../stage/stage.js';
import type { Entry } from '../tree/outline.js';
import { counted } from '../ui/format.js';
import { Signal, Value } from '../ui/value.js';
import { cornersOf, edgesOf, isEmpty, mix } from '../vectors.js';

type Chosen = readonly Selected[];

const MARK = '#ff8a1f';
/** A selection that is smaller on screen, in CSS pixels, gets a ring and not a box. */
const RING = 14;
/** What shows of a part's surroundings when it is framed, as a share of its size on each side. */
const CONTEXT = 0.25;

/** Whose name and extras stand for a node's. A glTF node's copies are below it, and have neither. */
export function ownerOf(node: SceneNode): SceneNode {
  return 'count' in node && !node.name ? (node.parent ?? node) : node;
}

/** The selection, and what is hidden, x-rayed or coloured. */
export class Objects {
  /** The selection changed. */
  readonly selected = new Signal();
  /** It, or the state of any object, changed. */
  readonly changed = new Signal();
  /** A node was chosen elsewhere than in the tree. */
  readonly picked = new Signal<SceneNode>();
  /** Whether `showAll` has anything to undo. */
  readonly isAltered = new Value(false);
  chosen: Chosen = [];
  /** Of the selection. */
  bounds: Bounds | undefined;
  private nodes = new Set<SceneNode>();
  private readonly shown = new Map<Entry, boolean>();
  /** What is chosen by name can be tiny, or behind a wall. */
  private isMarked = false;
  private isGhosting = false;

  constructor(
    private readonly stage: Stage,
    private readonly content: Content,
    private readonly overlay: Overlay,
  ) {
    overlay.painters.push((pen) => this.mark(pen));
  }

  has(node: SceneNode): boolean {
    return this.nodes.has(node);
  }

  /** Selects by name, and shows where that is in the picture. */
  select(nodes: SceneNode[], isAdditive = false): void {
    this.choose(nodes, isAdditive, true);
    if (this.bounds && !this.isInView(this.bounds)) this.frame();
  }

  /** Selects what was pointed at, and shows where that is in the tree. */
  pick(objects: Chosen, isAdditive = false): void {
    this.choose(objects, isAdditive, false);
    if (objects.length > 0) this.picked.emit(objects[0].node);
  }

  /** Frames the selection, or else everything. */
  frame(): void {
    const { min, max } = this.bounds ?? this.content.bounds;
    if (isEmpty({ min, max })) return;
    const room = this.bounds ? CONTEXT : 0;
    this.stage.frame({ min: mix(min, max, -room), max: mix(max, min, -room) });
  }

  /** Whether anything at or below an entry is visible. */
  isShown(entry: Entry): boolean {
    if (entry.childCount === 0) return entry.node.state.visible;
    let isShown = this.shown.get(entry);
    if (isShown === undefined) {
      const { entries } = this.content.outline;
      isShown = false;
      for (let i = entry.index + 1; i < entry.end && !isShown; i++)
        isShown = entries[i].childCount === 0 && entries[i].node.state.visible;
      this.shown.set(entry, isShown);
    }
    return isShown;
  }

  change(changes: Partial<ObjectState>, objects: readonly ObjectRef[] = this.chosen): void {
    if (objects.length === 0) return;
    this.stage.scene.setState(changes, objects);
    this.noteChange(this.isAltered.get() || !('color' in changes));
  }

  hide(): void {
    this.change({ visible: false });
    this.pick([]);
  }

  isolate(): void {
    if (this.chosen.length === 0) return;
    this.stage.scene.setState({ visible: false });
    this.change({ visible: true, xray: false });
    this.frame();
  }

  /** X-rays the selection, or undoes that. */
  xray(): void {
    this.change({ xray: !this.state?.xray });
  }

  /** X-rays all but the selection, or undoes that. */
  xrayOthers(): void {
    this.isGhosting = !this.isGhosting;
    this.stage.scene.setState({ xray: this.isGhosting });
    this.stage.scene.setState({ xray: false }, this.chosen);
    this.noteChange(this.isGhosting || this.isAltered.get());
  }

  showAll(): void {
    this.isGhosting = false;
    this.stage.scene.setState({ visible: true, xray: false, opacity: 1 });
    this.noteChange(false);
    // Its properties are out of date.
    this.selected.emit();
  }

  /** What to call the selection. */
  get name(): string {
    if (this.chosen.length !== 1) return `${counted(this.chosen.length, 'object')} selected`;
    const [{ node, copy }] = this.chosen;
    if (copy !== undefined) return `${ownerOf(node).name ?? 'Copy'} #${copy + 1}`;
    return this.content.outline.entryOf(node)?.label ?? '';
  }

  /** Of the first that is selected. */
  get state(): ObjectState | undefined {
    const { node, copy } = this.chosen[0] ?? {};
    return copy === undefined ? node?.state : (node as Instances).stateOf(copy);
  }

  private choose(objects: readonly ObjectRef[], isAdditive: boolean, isMarked: boolean): void {
    const { selection } = this.stage;
    if (isAdditive && objects.length === 1) selection.toggle(objects[0]);
    else selection.set(isAdditive ? [...this.chosen, ...objects] : objects);
    this.chosen = selection.objects;
    this.nodes = new Set(this.chosen.map(({ node }) => node));
    const bounds = selection.bounds();
    this.bounds = isEmpty(bounds) ? undefined : bounds;
    this.isMarked = isMarked;
    // The next "x-ray others" is about the new selection.
    if (objects.length > 0) this.isGhosting = false;
    this.overlay.draw();
    this.selected.emit();
    this.changed.emit();
  }

  private noteChange(isAltered: boolean): void {
    // The user has found it.
    this.isMarked = false;
    this.overlay.draw();
    this.shown.clear();
    this.isAltered.set(isAltered);
    this.changed.emit();
  }

  private isInView({ min, max }: Bounds): boolean {
    const [view] = this.stage.views;
    const { x, y, distance } = view.project(mix(min, max, 0.5));
    return distance > 0 && this.stage.viewAt(x, y) === view;
  }

  private mark(pen: Pen): void {
    const { bounds } = this;
    if (!bounds || !this.isMarked) return;
    const middle = mix(bounds.min, bounds.max, 0.5);
    const center = pen.place(middle);
    const isNearCenter = ({ x, y }: typeof center) => Math.hypot(x - center.x, y - center.y) < RING;
    if (cornersOf(bounds).every((corner) => isNearCenter(pen.place(corner)))) {
      pen.circle(middle, RING + 4, 'none', MARK);
      return;
    }
    // Only the corners of the box, which leave the part itself clear.
    for (const [a, b] of edgesOf(bounds)) {
      pen.line(a, mix(a, b, 0.12), MARK);
      pen.line(b, mix(b, a, 0.12), MARK);
    }
  }
}
