import type { Renderer } from 'drawless';
import { DEMOS } from '../demos/demos.js';
import { commandButton, performKey } from './commands.js';
import { showHelp } from './help.js';
import { dropZone, ENVIRONMENT, MODEL } from './open/files.js';
import { askWhichModel, gallery, type Opener } from './open/gallery.js';
import { load } from './open/load.js';
import { progressCard } from './open/progress.js';
import { type Files, type OpenRequest, putInAddress, titleOf } from './open/request.js';
import { defaultPreferences, type Preferences, settingsFor } from './preferences.js';
import { clearProblem, explain, hasCode, notices, showProblem } from './problems.js';
import { Stage } from './stage/stage.js';
import { nextTask } from './tree/slices.js';
import { closeDialogs, showDialog } from './ui/dialog.js';
import { fill, h } from './ui/dom.js';
import { Value } from './ui/value.js';
import { iconButton } from './ui/widgets.js';
import { Workspace } from './workspace.js';

const ADVICE_WITHOUT_MODEL =
  'Choose a .glb, .gltf, .obj, .ply, .stl or .drawless file, with the files that it refers to, or their folder.';

/** The page for one renderer: the gallery, and then whatever was last opened. */
export class App implements Opener {
  /** What is shown, or else what is being opened. */
  request: OpenRequest | undefined;
  private preferences: Value<Preferences>;
  private workspace: Workspace | undefined;
  private opening = new AbortController();
  private readonly closing = new AbortController();
  private readonly title = h('h1');
  private readonly progress = h('div.progress');
  private readonly body = h('div.body', {}, h('main.welcome', {}, gallery(this)));

  /** `onFatal` hears of an error after which the renderer is of no use. */
  constructor(
    private readonly renderer: Renderer,
    root: HTMLElement,
    brand: HTMLElement,
    private readonly onFatal: (error: unknown) => void,
  ) {
    const { signal } = this.closing;
    this.preferences = new Value(defaultPreferences(renderer));
    const actions = { open: () => showDialog('Open', gallery(this)), help: showHelp };
    const folds = h(
      'div.folds',
      {},
      iconButton('Show or hide the tree', () => this.prefer({ hasTree: !this.preferences.get().hasTree }), 'left'),
      iconButton(
        'Show or hide the panel',
        () => this.prefer({ panel: this.preferences.get().panel ? undefined : 'details' }),
        'right',
      ),
    );
    const [open, help] = [commandButton('open', actions.open, 'text'), commandButton('help', actions.help)];
    const drops = dropZone(
      (files) =>
        files.then(
          (all) => this.openFiles(all),
          (error) => this.fail(error),
        ),
      signal,
    );
    fill(
      root,
      h('header.masthead', {}, brand, this.title, open, folds, help),
      this.body,
      this.progress,
      notices,
      drops,
    );
    // Before the controls, which leave alone a key that was handled.
    addEventListener('keydown', (event) => performKey(event, { ...actions, ...this.workspace?.actions }), {
      signal,
      capture: true,
    });
  }

  /** A model opens, and an .hdr or .exr lights it, or the one that is there. */
  openFiles(files: Files): void {
    const names = [...files.keys()].sort();
    const paths = names.filter((path) => MODEL.test(path));
    const imagePath = names.find((path) => ENVIRONMENT.test(path));
    closeDialogs();
    clearProblem();
    if (imagePath) this.prefer({ environment: 'image', image: files.get(imagePath) });
    if (paths.length > 1) askWhichModel(files, paths, this);
    else if (paths.length === 1) this.open({ files, paths });
    else if (!imagePath) showProblem({ title: 'There is no model among these files', advice: ADVICE_WITHOUT_MODEL });
    else if (!this.workspace)
      showProblem({ title: 'That image will light the next model', advice: ADVICE_WITHOUT_MODEL });
  }

  /** Loads into a scene of its own, so that what is shown stays if this fails or is cancelled. */
  async open(request: OpenRequest): Promise<void> {
    if ('demo' in request && !DEMOS.has(request.demo))
      return showProblem({ title: `There is no demo “${request.demo}”`, advice: 'Choose one from the gallery.' });
    this.opening.abort();
    const opening = new AbortController();
    this.opening = opening;
    const { signal } = opening;
    const { element, onProgress } = progressCard(titleOf(request), () => opening.abort());
    closeDialogs();
    clearProblem();
    fill(this.progress, element);
    if (!this.workspace) this.request = request;
    let stage: Stage | undefined;
    try {
      stage = new Stage(this.renderer, settingsFor(this.preferences.get()));
      const content = await load(stage, request, { signal, onProgress });
      signal.throwIfAborted();
      // A copy, which leaves the old workspace's listeners behind.
      const preferences = new Value(this.preferences.get());
      const workspace = new Workspace(stage, content, preferences, (error) => this.fail(error));
      await nextTask();
      signal.throwIfAborted();
      this.show(workspace, content.title);
      this.request = request;
      putInAddress(request);
    } catch (error) {
      stage?.dispose();
      if (!signal.aborted) this.fail(error);
    } finally {
      element.remove();
    }
  }

  dispose(): void {
    this.closing.abort();
    this.opening.abort();
    this.workspace?.dispose();
    closeDialogs();
    clearProblem();
  }

  private show(workspace: Workspace, title: string): void {
    this.workspace?.dispose();
    this.workspace = workspace;
    this.preferences = workspace.preferences;
    this.title.textContent = title;
    document.title = `${title} – Drawless`;
    fill(this.body, workspace.element);
    workspace.start();
  }

  private prefer(changes: Partial<Preferences>): void {
    this.preferences.set({ ...this.preferences.get(), ...changes });
  }

  private fail(error: unknown): void {
    if (hasCode(error, 'device-lost', 'gpu-error')) this.onFatal(error);
    else showProblem(explain(error));
  }
}
