import { createRenderer, type DrawlessError, type Renderer } from 'drawless';

/** A hold on the page's renderer. */
export interface Lease {
  renderer: Promise<Renderer>;
  release(): void;
}

type OnError = (error: DrawlessError) => void;

interface Shared {
  renderer: Promise<Renderer>;
  holders: Set<OnError>;
}

let shared: Shared | undefined;

/**
 * All elements of a page share one device, one set of pipelines and one pool of workers, which go with the last of them.
 * `onFailure` hears if the device is lost for good.
 */
export function leaseRenderer(onFailure: OnError): Lease {
  shared ??= open();
  const own = shared;
  own.holders.add(onFailure);
  return {
    renderer: own.renderer,
    release() {
      if (!own.holders.delete(onFailure) || own.holders.size > 0) return;
      if (shared === own) shared = undefined;
      own.renderer.then((renderer) => renderer.dispose(), ignore);
    },
  };
}

/** Each holder hears of a failure to open from its own lease. */
function ignore(): void {}

function open(): Shared {
  const onError = (error: DrawlessError) => {
    if (error.code !== 'device-lost') return reportError(error);
    if (shared === own) shared = undefined;
    for (const onFailure of [...own.holders]) onFailure(error);
  };
  const own: Shared = { renderer: createRenderer({ onError }), holders: new Set() };
  return own;
}
