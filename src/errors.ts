/** Stable names for what can go wrong. docs/errors.md gives the cause and the fix of each. */
export type ErrorCode =
  | 'no-adapter'
  | 'device-lost'
  | 'out-of-memory'
  | 'gpu-error'
  | 'invalid-argument'
  | 'shader-error'
  | 'disposed'
  | 'frame-order'
  | 'too-many-frames'
  | 'limit'
  | 'unreadable-file'
  | 'invalid-file'
  | 'unsupported-file'
  | 'forbidden-resource';

/** Every error that Drawless raises itself. Match on `code`; the message is for people. */
export class DrawlessError extends Error {
  override readonly name = 'DrawlessError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** A mistake in the user's own WGSL. */
export class ShaderError extends DrawlessError {
  /** `line` counts from 1, in the string that was given. */
  constructor(
    message: string,
    readonly line?: number,
  ) {
    super('shader-error', message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Control codes, which a terminal would obey, and those that turn or break a line. */
export const UNPRINTABLE = /(?!\n)[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** For text that has names from files in it. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, '\ufffd');
}

/** Puts `place` before an error's message. An error from elsewhere gets the code `fallback`. */
export function locate(place: string, error: unknown, fallback: ErrorCode): DrawlessError {
  const code = error instanceof DrawlessError ? error.code : fallback;
  return new DrawlessError(code, printable(`${place}: ${messageOf(error)}`), { cause: error });
}

/** Like `locate`, for what a file holds: there, a bad value is the file's fault and not the caller's. */
export function locateInFile(place: string, error: unknown): DrawlessError {
  const badValue = error instanceof DrawlessError && error.code === 'invalid-argument';
  return locate(place, badValue ? error.message : error, 'invalid-file');
}

/** Runs `read`, and says where in a file it was if it fails. */
export function within<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw locateInFile(place, error);
  }
}
