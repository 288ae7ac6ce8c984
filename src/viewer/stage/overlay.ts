import type { Vec3, View } from 'drawless';
import { svg } from '../ui/dom.js';
import { mix } from '../vectors.js';
import type { Stage } from './stage.js';

/** Attributes and not style sheets give the look, so that a screenshot can take the drawing as it is. */
const LABEL = { 'font-family': 'Arial, sans-serif', 'font-size': 12, 'font-weight': 600, 'text-anchor': 'middle' };
const LABEL_CHARACTER_WIDTH = 6.8;
/** A line that passes behind the eye is cut where it is this share of its far end's distance ahead. */
const NEAREST = 1e-3;

/** Draws things of the world over one view, in CSS pixels. */
export class Pen {
  readonly shapes: SVGElement[] = [];

  constructor(
    private readonly view: View,
    private readonly pixelRatio: number,
  ) {}

  place(point: Vec3): { x: number; y: number; distance: number } {
    const { x, y, distance } = this.view.project(point);
    const { area } = this.view;
    return { x: (x - area.x) / this.pixelRatio, y: (y - area.y) / this.pixelRatio, distance };
  }

  line(from: Vec3, to: Vec3, stroke: string, look: Record<string, string | number> = {}): void {
    let [a, b] = [this.place(from), this.place(to)];
    if (a.distance <= 0 && b.distance <= 0) return;
    const cut = (Math.max(a.distance, b.distance) * NEAREST - a.distance) / (b.distance - a.distance);
    if (a.distance <= 0) a = this.place(mix(from, to, cut));
    else if (b.distance <= 0) b = this.place(mix(from, to, cut));
    this.shapes.push(svg('line', { x1: a.x, y1: a.y, x2: b.x, y2: b.y, stroke, 'stroke-width': 1.5, ...look }));
  }

  circle(point: Vec3, r: number, fill: string, stroke: string): void {
    const { x, y, distance } = this.place(point);
    if (distance > 0) this.shapes.push(svg('circle', { cx: x, cy: y, r, fill, stroke, 'stroke-width': 2 }));
  }

  /** Just above a point. */
  label(point: Vec3, text: string, fill: string): void {
    const { x, y, distance } = this.place(point);
    if (distance <= 0) return;
    const width = text.length * LABEL_CHARACTER_WIDTH + 14;
    const plate = svg('rect', { x: x - width / 2, y: y - 30, width, height: 22, rx: 11, fill });
    this.shapes.push(plate, svg('text', { x, y: y - 15, fill: '#fff', ...LABEL }, text));
  }
}

/** Lines and labels over the picture, which follow each view's camera. */
export class Overlay {
  readonly element = svg('svg', { class: 'overlay' });
  readonly painters: ((pen: Pen) => void)[] = [];

  constructor(private readonly stage: Stage) {
    stage.drawn.listen(() => this.draw());
  }

  draw(): void {
    const { views, pixelRatio } = this.stage;
    const panes = views.flatMap((view) => {
      const pen = new Pen(view, pixelRatio);
      for (const paint of this.painters) paint(pen);
      const area = Object.entries(view.area).map(([name, pixels]) => [name, pixels / pixelRatio]);
      return pen.shapes.length > 0 ? svg('svg', Object.fromEntries(area), ...pen.shapes) : [];
    });
    this.element.replaceChildren(...panes);
  }
}
