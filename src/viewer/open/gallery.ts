import { DEMOS } from '../../demos/demos.js';
import { showDialog } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { button, hint, primary } from '../ui/widgets.js';
import { chooseFiles } from './files.js';
import type { Files, OpenRequest } from './request.js';

export interface Opener {
  open(request: OpenRequest): void;
  openFiles(files: Files): void;
}

/** Every way to open something: files, a folder, a URL and the demos. */
export function gallery(opener: Opener): HTMLElement {
  const choose = (options: Partial<HTMLInputElement>) => () => chooseFiles(options, (files) => opener.openFiles(files));
  const address = h('input', {
    type: 'url',
    required: true,
    placeholder: 'https://example.com/model.glb',
    ariaLabel: 'URL of a model',
  });
  const onsubmit = (event: Event) => {
    event.preventDefault();
    opener.open({ url: address.value });
  };
  const cards = [...DEMOS].map(([demo, { title, summary }]) =>
    h(
      'button.card',
      { type: 'button', onclick: () => opener.open({ demo }) },
      h('img', { src: `${demo}.webp`, alt: '' }),
      h('strong', {}, title),
      h('span', {}, summary),
    ),
  );
  return h(
    'div.gallery',
    {},
    h(
      'div.sources',
      {},
      icon('cube'),
      h('h2', {}, 'Open a glTF, OBJ, PLY or STL model'),
      hint('Drop its file or folder. It stays on this device.'),
      h(
        'div.buttons',
        {},
        primary(button('Choose files', choose({ multiple: true }), 'file')),
        button('Choose a folder', choose({ webkitdirectory: true }), 'folder'),
      ),
      h('form', { onsubmit }, address, h('button.button', {}, 'Open URL')),
    ),
    h('h3', {}, 'Demos'),
    h('div.cards', {}, ...cards),
  );
}

/** Several models can be the trades of one building, or rival exports of one thing. */
export function askWhichModel(files: Files, paths: string[], opener: Opener): void {
  const choice = (label: string, chosen: string[]) => button(label, () => opener.open({ files, paths: chosen }));
  showDialog(
    'Which model?',
    h(
      'div.choices',
      {},
      primary(choice(`All ${paths.length} together`, paths)),
      ...paths.map((path) => choice(path, [path])),
    ),
  );
}
