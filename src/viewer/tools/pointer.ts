import type { Click, Stage } from '../stage/stage.js';
import { Signal, Value } from '../ui/value.js';
import type { Objects } from './objects.js';

export type Tool = 'select' | 'measure' | 'cut';

/** Says what a click in the picture is for, and what a tool's pointer is over. */
export class Pointer {
  readonly tool = new Value<Tool>('select');
  readonly clicked = { measure: new Signal<Click>(), cut: new Signal<Click>() };
  /** Only while measuring. */
  readonly hovered = new Signal<Click | undefined>();
  private next: PointerEvent | undefined;
  private isPicking = false;

  constructor(
    private readonly stage: Stage,
    objects: Objects,
  ) {
    const { canvas } = stage;
    stage.clicked.listen((click) => {
      const tool = this.tool.get();
      if (tool !== 'select') this.clicked[tool].emit(click);
      else if (click.hit || !click.additive) objects.pick(click.hit ? [click.hit] : [], click.additive);
    });
    stage.boxed.listen((box) => objects.pick(box.objects, box.additive));
    this.tool.watch((tool) => canvas.classList.toggle('aiming', tool !== 'select'));
    canvas.addEventListener('pointermove', (event) => {
      if (this.tool.get() !== 'measure' || event.buttons !== 0) return;
      this.next = event;
      if (!this.isPicking) this.follow().catch((error) => stage.failed.emit(error));
    });
  }

  /** One pick at a time, of the latest place. */
  private async follow(): Promise<void> {
    const { stage } = this;
    this.isPicking = true;
    try {
      for (let event = this.next; event; event = this.next) {
        this.next = undefined;
        const [x, y] = [event.offsetX * stage.pixelRatio, event.offsetY * stage.pixelRatio];
        const view = stage.viewAt(x, y);
        this.hovered.emit(view && { view, x, y, hit: await view.pick(x, y), additive: false });
      }
    } finally {
      this.isPicking = false;
    }
  }
}
