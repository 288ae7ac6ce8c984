import { type Bounds, DrawlessError, type Hit, type Ray, type Vec3, type View } from 'drawless';
import { vec3d } from 'wgpu-matrix';
import * as moves from './moves.js';
import { boundsOf } from './selection.js';
import type { Settings } from './settings.js';
import type { Area, Box, Placed, Point } from './stage.js';

/** Where a gesture holds the scene. */
export interface Anchor {
  point: Vec3;
  /** If the point is on a surface, how near a zoom comes to it. */
  stop?: number;
}

/** Finding a scene's bounds visits every object, so they are kept for this long while their number stays. */
const BOUNDS_MS = 5000;
/** A zoom stops this share of an object's size before it, and no further away than `MOST_STOP` metres. */
const STOP_SHARE = 0.01;
const MOST_STOP = 0.1;
/** In sizes of the scene: the least and most that a zoom shows, and the least depth that it has over empty space. */
const [LEAST_SCALE, MOST_SCALE, LEAST_EMPTY_DEPTH] = [1e-8, 1e3, 1e-3];
/** Flying crosses the scene in this many seconds. */
const CROSSING_SECONDS = 20;

/** A view that was disposed has nothing to pick, and a device that has failed is the loop's to report. */
export function asMiss(error: unknown): undefined {
  if (!(error instanceof DrawlessError)) throw error;
}

/** Moves a view's camera, at the scale of its scene. Places are in the target's pixels. */
export class Rig {
  private isWarm = false;
  private measured: { bounds: Bounds; instances: number; time: number } | undefined;

  constructor(
    readonly view: View,
    readonly settings: () => Readonly<Settings>,
    private readonly onChange: () => void,
  ) {}

  get pose(): moves.Pose {
    const { eye, target, up, orthoHeight } = this.view.camera;
    return { eye, target, up, orthoHeight };
  }

  set pose(pose: moves.Pose) {
    this.view.setCamera(pose);
    this.onChange();
  }

  get middle(): Point {
    const { x, y, width, height } = this.view.area;
    return { x: x + width / 2, y: y + height / 2 };
  }

  /** An orthographic view has no place to stand, so it orbits in either mode. */
  get isFlying(): boolean {
    return this.settings().mode === 'fly' && !this.pose.orthoHeight;
  }

  placeOf({ x, y, box }: Placed): Point {
    const { width, height } = this.view.target;
    return { x: (x * width) / (box.width || 1), y: (y * height) / (box.height || 1) };
  }

  /** From the target's pixels to those of an element's box. */
  inBox({ x, y, width, height }: Area, box: Box): Area {
    const [across, down] = [box.width / this.view.target.width, box.height / this.view.target.height];
    return { x: x * across, y: y * down, width: width * across, height: height * down };
  }

  contains({ x, y }: Point): boolean {
    const area = this.view.area;
    return x >= area.x && y >= area.y && x < area.x + area.width && y < area.y + area.height;
  }

  async pick(place: Point): Promise<Hit | undefined> {
    return this.contains(place) ? this.view.pick(place.x, place.y).catch(asMiss) : undefined;
  }

  /** A scene's first pick compiles pipelines. This has that done before a gesture waits for it. */
  warmUp(): void {
    const isEmpty = this.view.scene.stats.instances === 0;
    if (!isEmpty && !this.isWarm) this.pick(this.middle);
    this.isWarm = !isEmpty;
  }

  /** Nothing, if the hit is behind the camera, which has moved since. */
  anchorOn(hit: Hit): Anchor | undefined {
    const { point } = hit;
    if (moves.depthOf(this.pose, point) <= 0) return undefined;
    const { min, max } = boundsOf(hit);
    return { point, stop: Math.min(vec3d.distance(min, max) * STOP_SHARE || MOST_STOP, MOST_STOP) };
  }

  /** For empty space: the target or, where that has drifted out of the scene, the scene's nearest point that shows. */
  get emptyAnchor(): Anchor {
    const { target } = this.pose;
    const nearest = moves.nearestIn(this.bounds, target);
    const place = this.view.project(nearest);
    return { point: place.distance > 0 && this.contains(place) ? nearest : target };
  }

  turn(pivot: Vec3, yaw: number, pitch: number): void {
    const { pose, size } = this;
    const axes = { up: moves.unit(this.settings().up), right: this.right };
    const turned = moves.turn(pose, this.isFlying ? pose.eye : pivot, axes, yaw, pitch);
    const { min, max } = this.bounds;
    const middle = [...vec3d.midpoint(min, max)] as Vec3;
    this.pose = pose.orthoHeight ? moves.backOff(turned, middle, size * 0.51) : turned;
  }

  pan({ point }: Anchor, from: Point, to: Point): void {
    const { pose } = this;
    this.pose = moves.pan(pose, this.rayAt(from), this.rayAt(to), moves.depthOf(pose, point));
  }

  /** Zooms in if `factor` is below 1, as far as the anchor lets it. */
  zoom({ point, stop }: Anchor, place: Point, factor: number): void {
    const { pose, size } = this;
    const ahead = moves.depthOf(pose, point);
    const depth = Math.max(ahead, size * (stop ? LEAST_SCALE : LEAST_EMPTY_DEPTH));
    const scale = pose.orthoHeight ?? depth;
    const least = (pose.orthoHeight ? undefined : stop) ?? size * LEAST_SCALE;
    const allowed = moves.clamp(factor, Math.min(least / scale, 1), Math.max((size * MOST_SCALE) / scale, 1));
    if (allowed !== 1) this.pose = moves.zoom(pose, moves.pointAt(pose, this.rayAt(place), depth), allowed);
  }

  /** Whether a zoom has come as near to the anchor's surface as it goes. */
  isAtStop({ point, stop }: Anchor): boolean {
    const { pose } = this;
    return stop !== undefined && !pose.orthoHeight && moves.depthOf(pose, point) <= stop * 1.01;
  }

  /** Steps to just behind the anchor's surface. */
  passThrough({ point, stop = MOST_STOP }: Anchor, place: Point): void {
    const { pose } = this;
    const behind = moves.pointAt(pose, this.rayAt(place), moves.depthOf(pose, point) + stop / 2);
    this.pose = moves.shift(moves.focus(pose, stop / STOP_SHARE), moves.between(pose.eye, behind));
  }

  /** Flies for so many seconds to the right, up and forward. From outside the scene it comes in faster. */
  fly(right: number, up: number, forward: number): void {
    const { pose, size } = this;
    const outside = vec3d.distance(pose.eye, moves.nearestIn(this.bounds, pose.eye));
    const speed = this.settings().flySpeed ?? size / CROSSING_SECONDS + Math.min(outside, size * MOST_SCALE);
    let step = moves.along([0, 0, 0], moves.forwardOf(pose), forward);
    step = moves.along(moves.along(step, this.right, right), moves.unit(this.settings().up), up);
    // The near plane follows the target.
    this.pose = moves.shift(moves.focus(pose, Math.min(moves.distanceOf(pose), speed)), step, speed);
  }

  private rayAt({ x, y }: Point): Ray {
    return this.view.rayAt(x, y);
  }

  private get right(): Vec3 {
    const { x, y, width } = this.view.area;
    const { pose } = this;
    const [left, right] = [x, x + width].map((side) =>
      moves.pointAt(pose, this.rayAt({ x: side, y }), moves.distanceOf(pose)),
    );
    return moves.unit(moves.between(left, right));
  }

  private get size(): number {
    return vec3d.distance(this.bounds.min, this.bounds.max);
  }

  /** Those of the scene or, if it has no size, a box about the target. */
  private get bounds(): Bounds {
    const { scene } = this.view;
    const [{ instances }, time] = [scene.stats, performance.now()];
    if (this.measured?.instances === instances && time - this.measured.time < BOUNDS_MS) {
      // Measuring again in the middle of a move would make it stutter.
      this.measured.time = time;
      return this.measured.bounds;
    }
    let bounds = scene.bounds();
    if (!bounds.max.some((value, axis) => value > bounds.min[axis])) {
      const { pose } = this;
      const [min, max] = [-1, 1].map((side) => moves.along(pose.target, [1, 1, 1], side * moves.distanceOf(pose)));
      bounds = { min, max };
    }
    this.measured = { bounds, instances, time };
    return bounds;
  }
}
