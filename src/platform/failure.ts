// Apart from tasks.ts, so that the main thread does not bring in what only workers run.
import { DrawlessError, type ErrorCode, messageOf } from '../errors.js';

export type Failure = { error: { code: ErrorCode; message: string } };

/** An error as a message can carry it. */
export function toFailure(error: unknown): Failure {
  return { error: { code: error instanceof DrawlessError ? error.code : 'invalid-file', message: messageOf(error) } };
}

export function fromFailure({ error }: Failure): DrawlessError {
  return new DrawlessError(error.code, error.message);
}
