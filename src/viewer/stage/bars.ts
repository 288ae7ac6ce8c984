// What floats over the picture.
import { type Action, type Command, commandButton } from '../commands.js';
import { fill, h } from '../ui/dom.js';
import { compact, counted, milliseconds } from '../ui/format.js';
import { icon } from '../ui/icons.js';
import { field } from '../ui/value.js';
import { button, iconButton, menu, slider } from '../ui/widgets.js';
import type { Tools } from '../workspace.js';
import { SIDES } from './stage.js';

export function bars(tools: Tools, actions: Record<Exclude<Command, 'open' | 'help'>, Action>): HTMLElement[] {
  const { objects, playback, content } = tools;
  const buttons = (look: 'icon' | 'text', ...commands: (keyof typeof actions)[]) =>
    commands.map((command) => commandButton(command, actions[command], look));
  const toolbar = h(
    'div.bar',
    { role: 'group', ariaLabel: 'View' },
    ...buttons('icon', 'frame', 'measure', 'section'),
    h('hr'),
    ...buttons('icon', 'edges', 'fly', 'viewports', 'turntable'),
    h('hr'),
    ...buttons('icon', 'screenshot'),
  );
  const ofSelection = buttons('text', 'hide', 'isolate', 'xray', 'xrayOthers');
  const [showAll] = buttons('text', 'showAll');
  const visibility = h('div.bar.visibility', { role: 'group', ariaLabel: 'Visibility' }, ...ofSelection, showAll);
  const update = () => {
    for (const each of ofSelection) each.hidden = objects.chosen.length === 0;
    showAll.hidden = !objects.isAltered.get();
    visibility.hidden = showAll.hidden && objects.chosen.length === 0;
  };
  objects.changed.listen(update);
  update();
  const player = (content.moves || playback.clips.length > 0) && playerBar(tools);
  return [
    viewNames(tools),
    h('div.top', {}, headline(tools), prompt(tools)),
    h('div.bottom', {}, nameplate(tools), visibility, player, toolbar),
  ];
}

function viewNames({ preferences }: Tools): HTMLElement {
  const element = h('div.view-names', {}, ...['Perspective', ...Object.keys(SIDES)].map((name) => h('span', {}, name)));
  preferences.watch(({ hasFourViews }) => {
    element.hidden = !hasFourViews;
  });
  return element;
}

/** The main figures, which lead to the rest. */
function headline({ meter, preferences }: Tools): HTMLElement {
  const onclick = () => field(preferences, 'panel').set('speed');
  const element = h('button.headline', { type: 'button', title: 'Show the statistics', onclick });
  const show = () => {
    const [reading, pending] = [meter.reading.get(), meter.pendingMeshes.get()];
    const parts = reading && [
      `${compact(reading.triangles)} of ${counted(reading.whole.triangles, 'triangle')}`,
      counted(reading.commands, 'command'),
      reading.gpuMs !== undefined && `GPU ${milliseconds(reading.gpuMs)}`,
      pending > 0 && `simplifying ${counted(pending, 'mesh', 'meshes')}`,
    ];
    fill(element, parts?.filter(Boolean).join(' · ') ?? 'Drawing…');
  };
  meter.reading.watch(show);
  meter.pendingMeshes.listen(show);
  return element;
}

/** Names the selection while no panel is open to do so. */
function nameplate({ objects, preferences }: Tools): HTMLElement {
  const panel = field(preferences, 'panel');
  const element = h('button.nameplate', {
    type: 'button',
    title: 'Show its details',
    onclick: () => panel.set('details'),
  });
  const show = () => {
    element.hidden = objects.chosen.length === 0 || panel.get() !== undefined;
    fill(element, objects.name);
  };
  panel.watch(show);
  objects.selected.listen(show);
  return element;
}

/** Says what the next click will do. */
function prompt({ pointer: { tool }, measurements: { start } }: Tools): HTMLElement {
  const text = h('span', { role: 'status' });
  const element = h(
    'div.bar.prompt',
    {},
    text,
    button('Done', () => tool.set('select')),
  );
  const show = () => {
    element.hidden = tool.get() === 'select';
    const wanted = tool.get() === 'cut' ? 'a face to cut at' : `the ${start.get() ? 'second' : 'first'} point`;
    fill(text, `Choose ${wanted}`);
  };
  tool.watch(show);
  start.listen(show);
  return element;
}

function playerBar({ playback: { clips, clip, time, isPlaying } }: Tools): HTMLElement {
  const play = iconButton('Play', () => isPlaying.set(!isPlaying.get()), 'play');
  isPlaying.watch((playing) => {
    play.ariaLabel = play.title = playing ? 'Pause' : 'Play';
    fill(play, icon(playing ? 'pause' : 'play'));
  });
  const clock = h('output', { ariaLive: 'off' });
  time.watch((seconds) => fill(clock, `${seconds.toFixed(2)} s`));
  if (clips.length === 0) return h('div.bar', { role: 'group', ariaLabel: 'Playback' }, play, clock);

  const scrubber = slider('Time', [0, clips[0].duration, 0.001], time);
  // Scrubbing the rest pose starts on the first clip.
  scrubber.oninput = () => {
    const seconds = scrubber.valueAsNumber;
    clip.set(clip.get() ?? clips[0]);
    isPlaying.set(false);
    time.set(seconds);
  };
  clip.listen((now) => {
    scrubber.max = String((now ?? clips[0]).duration);
  });
  const names = clips.map((each) => [each, each.name ?? ''] as const);
  const choice = menu('Animation', [[undefined, 'Rest pose'], ...names], clip);
  return h('div.bar.player', { role: 'group', ariaLabel: 'Playback' }, play, choice, scrubber, clock);
}
