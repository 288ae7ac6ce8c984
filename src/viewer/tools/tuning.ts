import type { ViewSettings } from 'drawless';
import { explain, hasCode, showProblem } from '../problems.js';
import type { Stage } from '../stage/stage.js';
import { Value } from '../ui/value.js';

/** How frames are drawn, as opposed to what they show. */
export type Switches = Pick<ViewSettings, 'encode' | 'cull' | 'lodError' | 'raster' | 'debug' | 'freezeCulling'>;

/** Every model starts with these: what one could bear may hang the GPU on the next. */
const DEFAULTS: Switches = {
  encode: 'gpu',
  cull: true,
  lodError: 1,
  raster: 'auto',
  debug: 'none',
  freezeCulling: false,
};

export class Tuning {
  readonly switches = new Value(DEFAULTS);
  /** The last that a frame was drawn with. */
  private accepted = DEFAULTS;

  constructor(private readonly stage: Stage) {
    this.switches.listen((switches) => stage.configure(switches));
    stage.drawn.listen(() => {
      this.accepted = this.switches.get();
    });
  }

  /** If the error is the renderer's refusal of a switch, undoes that and says so. */
  undoRefused(error: unknown): boolean {
    const isRefusal = hasCode(error, 'limit') && this.switches.get() !== this.accepted;
    if (!isRefusal) return false;
    this.switches.set(this.accepted);
    this.stage.restartLoop();
    showProblem({
      title: 'This scene is too large for that setting',
      detail: explain(error).detail,
      advice: 'It could hang the GPU, so the setting was put back. Try it on a smaller model.',
    });
    return true;
  }
}

/** Names the switches that are not at their defaults. */
export function describeSwitches({ encode, cull, lodError, raster, debug, freezeCulling }: Switches): string {
  const path = [!cull && 'no culling', lodError === 0 && 'no LOD', raster !== 'auto' && raster];
  const words = encode === 'gpu' ? path : [encode === 'cpu' ? 'bundle' : 'direct'];
  return (
    [...words, debug !== 'none' && `${debug} view`, freezeCulling && 'frozen'].filter(Boolean).join(', ') || 'default'
  );
}
