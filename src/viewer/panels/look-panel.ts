import type { Model } from 'drawless';
import { chooseFiles } from '../open/files.js';
import type { Preferences } from '../preferences.js';
import type { Stage } from '../stage/stage.js';
import { isOrthographic } from '../tools/projection.js';
import { fill, h } from '../ui/dom.js';
import { type Binding, field, Value } from '../ui/value.js';
import { button, type Choices, group, menu, row, segments, slider, toggle } from '../ui/widgets.js';
import type { Tools } from '../workspace.js';

const ENVIRONMENTS: Choices<Preferences['environment']> = [
  ['studio', 'Studio'],
  ['sky', 'Blue sky'],
  ['overcast', 'Overcast'],
];
const BACKDROPS: Choices<Preferences['backdrop']> = [
  ['light', 'Light'],
  ['dark', 'Dark'],
  ['environment', 'Scene'],
];
const TONE_MAPS: Choices<Preferences['toneMap']> = [
  ['neutral', 'Neutral'],
  ['aces', 'ACES'],
  ['none', 'None'],
];
const PROJECTIONS: Choices<boolean> = [
  [false, 'Perspective'],
  [true, 'Orthographic'],
];
const RESOLUTIONS: Choices<number> = [
  [0.5, 'Draft'],
  [1, 'Standard'],
  [2, 'Screen'],
];

/** Variants, cameras, light and effects. */
export function lookPanel({ stage, content: { models }, preferences }: Tools): HTMLElement {
  const option = <K extends keyof Preferences>(key: K) => field(preferences, key);
  const chooseImage = () =>
    chooseFiles({ accept: '.hdr,.exr' }, (files) => {
      const [image] = files.values();
      if (image) preferences.set({ ...preferences.get(), environment: 'image', image });
    });
  const exposure = h('output');
  option('stops').watch((stops) => fill(exposure, `${stops > 0 ? '+' : ''}${stops.toFixed(1)}`));
  return h(
    'div',
    {},
    group(
      'View',
      ...models.flatMap(variantRow),
      ...cameraRow(models, stage),
      segments('Projection', PROJECTIONS, isOrthographic(stage)),
    ),
    group(
      'Light',
      row('Environment', environmentMenu(option('environment'), option('image'))),
      row('', button('Use an .hdr or .exr', chooseImage, 'file')),
      row('Rotation', slider('Rotation', [0, 360, 1], option('environmentRotation'))),
      row('Exposure', h('div.with-value', {}, slider('Exposure', [-4, 4, 0.1], option('stops')), exposure)),
      segments('Tone map', TONE_MAPS, option('toneMap')),
      segments('Backdrop', BACKDROPS, option('backdrop')),
    ),
    group(
      'Effects',
      toggle('Edges', option('edges')),
      toggle('Shadows', option('shadows')),
      toggle('Ambient occlusion', option('occlusion')),
      toggle('Anti-aliasing', option('antialias')),
      segments('Resolution', RESOLUTIONS, option('maxPixelRatio')),
    ),
  );
}

/** Its last choice is the user's image, once there is one. */
function environmentMenu(chosen: Binding<Preferences['environment']>, image: Binding<File | undefined>): HTMLElement {
  const select = menu('Environment', [...ENVIRONMENTS, ['image', '']], chosen);
  image.watch((file) =>
    Object.assign(select.options[ENVIRONMENTS.length], { text: file?.name ?? '', hidden: !file, disabled: !file }),
  );
  return select;
}

function variantRow(model: Model): HTMLElement[] {
  if (model.variants.length === 0) return [];
  const chosen = new Value<number | null>(null);
  chosen.listen((variant) => model.setVariant(variant));
  const variants = model.variants.map((name, index) => [index, name] as const);
  return [row('Variant', menu('Variant', [[null, 'Default'], ...variants], chosen))];
}

function cameraRow(models: Model[], { views: [view] }: Stage): HTMLElement[] {
  const cameras = models.flatMap((model) => model.cameras);
  if (cameras.length === 0) return [];
  const chosen = new Value(-1);
  chosen.listen((index) => {
    if (index < 0) return;
    // Its own near plane and projection would stay as the user moves on.
    view.setCamera({ ...cameras[index], near: null, projection: null });
    chosen.set(-1);
  });
  const names = cameras.map(({ name }, index) => [index, name || `Camera ${index + 1}`] as const);
  return [row('Camera', menu('Camera', [[-1, 'Go to…'], ...names], chosen))];
}
