import type { View } from 'drawless';
import type { Actions } from './commands.js';
import type { Content } from './open/load.js';
import { sidebar } from './panels/sidebar.js';
import { backdropColors, NARROW, type Preferences, settingsFor } from './preferences.js';
import { hasCode } from './problems.js';
import { bars } from './stage/bars.js';
import { Overlay } from './stage/overlay.js';
import { saveScreenshot } from './stage/screenshot.js';
import type { Stage } from './stage/stage.js';
import { followLighting } from './tools/lighting.js';
import { Measurements } from './tools/measurements.js';
import { Meter } from './tools/meter.js';
import { Objects } from './tools/objects.js';
import { Playback } from './tools/playback.js';
import { Pointer } from './tools/pointer.js';
import { Sections } from './tools/sections.js';
import { describeSwitches, Tuning } from './tools/tuning.js';
import { turntable } from './tools/turntable.js';
import { h } from './ui/dom.js';
import { derive, either, field, Value } from './ui/value.js';
import { mix } from './vectors.js';

const DEMO_ASPECT = 1.3;

/** What the panels show and change. */
export type Tools = ReturnType<typeof makeTools>;

function makeTools(stage: Stage, content: Content, preferences: Value<Preferences>, closed: AbortSignal) {
  const overlay = new Overlay(stage);
  const objects = new Objects(stage, content, overlay);
  const pointer = new Pointer(stage, objects);
  const sections = new Sections(stage, () => objects.bounds ?? content.bounds, content.bounds, pointer, overlay);
  const measurements = new Measurements(stage, pointer, overlay);
  const playback = new Playback(stage, content);
  const isTurning = turntable(stage);
  const tuning = new Tuning(stage);
  const meter = new Meter(stage, objects, () => describeSwitches(tuning.switches.get()));
  const tools = { overlay, objects, pointer, sections, measurements, playback, isTurning, tuning, meter };
  return { stage, content, preferences, closed, ...tools };
}

/** All that belongs to one opened model. The next gets a workspace of its own, so nothing here needs resetting. */
export class Workspace {
  readonly element = h('main.workspace');
  readonly actions: Actions;
  private readonly tools: Tools;
  private readonly closing = new AbortController();

  constructor(
    stage: Stage,
    content: Content,
    readonly preferences: Value<Preferences>,
    onError: (error: unknown) => void,
  ) {
    this.tools = makeTools(stage, content, preferences, this.closing.signal);
    const { tuning, overlay } = this.tools;
    stage.failed.listen((error) => {
      // A pick or a count can come before a view's first frame, or after its last.
      const isLate = this.closing.signal.aborted || hasCode(error, 'disposed', 'frame-order');
      if (!isLate && !tuning.undoRefused(error)) onError(error);
    });
    followLighting(stage.scene, preferences, (error) => stage.failed.emit(error));
    const actions = this.makeActions();
    this.actions = actions;
    const picture = h('div.stage', {}, stage.canvas, overlay.element, ...bars(this.tools, actions));
    this.element.append(picture, ...sidebar(this.tools));
    let applied = JSON.stringify(settingsFor(preferences.get()));
    preferences.watch((now) => {
      const settings = settingsFor(now);
      if (applied !== JSON.stringify(settings)) stage.configure(settings);
      applied = JSON.stringify(settings);
      picture.style.background = `linear-gradient(${backdropColors(now)})`;
      this.element.classList.toggle('without-tree', !now.hasTree);
      this.element.dataset.open = now.panel ?? 'none';
    });
  }

  /** Call once the element is on the page. */
  start(): void {
    const { stage, content, preferences } = this.tools;
    const [view] = stage.views;
    view.setCamera(content.camera);
    field(preferences, 'maxPixelRatio').watch((ratio) => stage.start(ratio));
    if (content.camera) stepBack(view);
    else view.frame(content.bounds);
    field(preferences, 'hasFourViews').watch((isOn) => stage.setFourViews(isOn, content.bounds));
  }

  dispose(): void {
    this.closing.abort();
    this.tools.stage.dispose();
    this.element.remove();
  }

  private makeActions() {
    const { stage, content, preferences, overlay, objects, pointer, sections, measurements, playback } = this.tools;
    const isFlying = new Value(false);
    isFlying.listen((isOn) => {
      stage.setFlying(isOn);
      stage.canvas.focus();
    });
    const isCutting = derive(sections.isOn, Boolean, (isOn) => {
      if (isOn && sections.list.get().length === 0) sections.addAcross(1);
      if (isOn) field(preferences, 'panel').set('tools');
      return isOn;
    });
    return {
      search: () => {
        preferences.set({ ...preferences.get(), ...(NARROW.matches ? { panel: 'objects' } : { hasTree: true }) });
        this.element.querySelector<HTMLInputElement>('input[type=search]')?.select();
      },
      frame: () => objects.frame(),
      hide: () => objects.hide(),
      isolate: () => objects.isolate(),
      xray: () => objects.xray(),
      xrayOthers: () => objects.xrayOthers(),
      showAll: () => objects.showAll(),
      measure: either(pointer.tool, 'measure', 'select'),
      section: isCutting,
      edges: field(preferences, 'edges'),
      fly: isFlying,
      viewports: field(preferences, 'hasFourViews'),
      turntable: this.tools.isTurning,
      play: () => (content.moves || playback.clips.length > 0) && playback.isPlaying.set(!playback.isPlaying.get()),
      screenshot: () =>
        saveScreenshot(stage, overlay, backdropColors(preferences.get()), content.title).catch((error) =>
          stage.failed.emit(error),
        ),
      cancel: () => {
        if (measurements.start.get()) measurements.start.set(undefined);
        else if (pointer.tool.get() !== 'select') pointer.tool.set('select');
        else objects.pick([]);
      },
    };
  }
}

/** A demo's camera is for a wide picture. In a squarer one it steps back, so that as much fits across. */
function stepBack(view: View): void {
  const { camera, area } = view;
  const aspect = Math.min(Math.max(area.width / area.height || 1, 1), DEMO_ASPECT);
  view.setCamera({ eye: mix(camera.target, camera.eye, DEMO_ASPECT / aspect) });
}
