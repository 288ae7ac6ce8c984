// Gets files from the user: by a dialog, or by a drop.
import { h } from '../ui/dom.js';
import type { Files } from './request.js';

export const MODEL = /\.(gltf|glb|obj|ply|stl|drawless)$/i;
export const ENVIRONMENT = /\.(hdr|exr)$/i;

/** Shows the system's dialog. `use` is not called if that is cancelled. */
export function chooseFiles(options: Partial<HTMLInputElement>, use: (files: Files) => void): void {
  const input = h('input', { type: 'file', ...options });
  input.onchange = () =>
    use(new Map(Array.from(input.files ?? [], (file) => [file.webkitRelativePath || file.name, file])));
  input.click();
}

/** Takes drops anywhere on the page, and gives an element that shows while files are over it. */
export function dropZone(use: (files: Promise<Files>) => void, signal: AbortSignal): HTMLElement {
  const zone = h('div.drop-zone', { hidden: true }, h('p', {}, 'Drop a model, its folder, or an .hdr or .exr'));
  const on = (type: 'dragover' | 'dragleave' | 'drop', then?: (transfer: DataTransfer) => void) => {
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      zone.hidden = type === 'drop' || (type === 'dragleave' && !event.relatedTarget);
      then?.(event.dataTransfer);
    };
    addEventListener(type, listener, { signal });
  };
  on('dragover');
  on('dragleave');
  on('drop', (transfer) => use(readDrop(transfer)));
  return zone;
}

/** A drop's items are good only during its event, so all are taken before the first wait. */
async function readDrop({ items }: DataTransfer): Promise<Files> {
  const files: Files = new Map();
  const reading = Array.from(items, (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? readEntry(entry, files) : file && files.set(file.name, file);
  });
  await Promise.all(reading);
  return files;
}

async function readEntry(entry: FileSystemEntry, files: Files): Promise<void> {
  if (entry.isFile) {
    files.set(
      entry.fullPath.slice(1),
      await new Promise((...settle) => (entry as FileSystemFileEntry).file(...settle)),
    );
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // A folder comes a hundred entries at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (batch.length === 0) return;
    await Promise.all(batch.map((child) => readEntry(child, files)));
  }
}
