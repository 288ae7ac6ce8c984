import { DrawlessError } from 'drawless';

export function invalid(message: string): DrawlessError {
  return new DrawlessError('invalid-argument', message);
}

export function checkPositive(name: string, value: number): number {
  if (Number.isFinite(value) && value > 0) return value;
  throw invalid(`${name} must be a finite number above 0, not ${value}`);
}

export function checkOneOf<T>(name: string, value: T, ...choices: T[]): T {
  if (choices.includes(value)) return value;
  throw invalid(`${name} must be ${choices.join(' or ')}, not ${value}`);
}
