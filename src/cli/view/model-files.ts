import { access, constants, stat } from 'node:fs/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { DrawlessError, messageOf } from '../../errors.js';
import { Input } from '../../formats/input.js';
import { readReferences } from '../../formats/references.js';
import { sniffFormat } from '../../formats/sniff.js';
import { checkReference, describeFileError, inAnyCase, open } from '../../platform/node/files.js';
import { openReference, resolveUri } from '../../platform/read-model.js';
import { pathOf } from './server.js';

/** Stands for the server's own, to resolve references as the page will. */
const ORIGIN = 'http://viewer.invalid';

/** A model on disk and the files that it refers to, by the paths at which the page asks for them. */
export class ModelFiles {
  /** Where the page finds the model, relative to itself. */
  src = '';
  private references = new Map<string | undefined, URL>();
  private readonly model: URL;
  private modifiedMs = 0;

  private constructor(
    private readonly file: string,
    private readonly allowExternal: boolean,
    private readonly warn: (message: string) => void,
  ) {
    this.model = pathToFileURL(file);
  }

  /** `warn` hears of a broken model, which the page then explains, and of each reference that will not be served. */
  static async open(file: string, allowExternal: boolean, warn: (message: string) => void): Promise<ModelFiles> {
    const files = new ModelFiles(file, allowExternal, warn);
    try {
      await access(file, constants.R_OK);
      if (!(await stat(file)).isFile()) throw new Error('it is a folder or a device, not a file');
    } catch (error) {
      throw new DrawlessError('unreadable-file', `${file}: ${describeFileError(error)}`);
    }
    await files.refresh();
    return files;
  }

  /** The file to serve at a decoded path. Rejects for one that the model may not read. */
  async find(path: string): Promise<string | undefined> {
    if (path === pathOf(`/${this.src}`)) {
      await this.refresh();
      return this.file;
    }
    const named = this.references.get(path);
    const url = named?.protocol === 'file:' ? await inAnyCase(named) : named;
    // Judged now, since a link can have changed.
    if (url) await this.check(url);
    return url && fileURLToPath(url);
  }

  private async check(url: URL): Promise<void> {
    if (!this.allowExternal) await checkReference(this.model, url);
  }

  private async readUris(): Promise<string[]> {
    const model = this.allowExternal ? undefined : this.model;
    // What is on the network, the page fetches itself.
    const onDisk = (url: URL) =>
      url.protocol === 'file:' ? open(url, { model, anyCase: true }) : Promise.reject(new Error('it is not on disk'));
    const openUri = async (uri: string) => new Input(await openReference(uri, this.model.href, onDisk));
    const input = new Input(await open(this.model));
    try {
      return await readReferences(await sniffFormat(input, this.file), input, openUri);
    } finally {
      input.close();
    }
  }

  /** A model that is exported again can refer to other files. */
  private async refresh(): Promise<void> {
    const { mtimeMs } = await stat(this.file);
    if (mtimeMs === this.modifiedMs) return;
    const uris = await this.readUris().catch((error) => {
      this.warn(`${this.file}: ${messageOf(error)}`);
      return [];
    });
    // The path has as many of the model's folders as a reference climbs out of.
    const climbs = uris.reduce((most, uri) => Math.max(most, uri.split(/\.\.[/\\]/).length - 1), 0);
    this.src ||= [
      'model',
      ...this.model.pathname
        .split('/')
        .slice(1)
        .slice(-1 - climbs),
    ].join('/');
    const references: typeof this.references = new Map();
    for (const uri of uris) {
      try {
        const onDisk = resolveUri(uri, this.model.href);
        resolveUri(uri, `${ORIGIN}/${this.src}`).forEach(({ origin, pathname }, reading) => {
          if (origin === ORIGIN) references.set(pathOf(pathname), onDisk[reading]);
        });
        if (onDisk[0].protocol === 'file:') await this.check(onDisk[0]);
      } catch (error) {
        this.warn(`${this.file}: ${uri} is not served: ${messageOf(error)}`);
      }
    }
    [this.references, this.modifiedMs] = [references, mtimeMs];
  }
}
