// Decoders fetch their WebAssembly from beside the bundle. Node cannot fetch a file, so the worker says how to read.
let read: (url: URL) => Promise<Uint8Array>;

export function readWasmWith(reader: typeof read): void {
  read = reader;
}

export function readWasm(url: URL): Promise<Uint8Array> {
  return read(url);
}
