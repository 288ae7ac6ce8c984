/** Characters as bytes. The bundler writes an enum's values into the loops that use them, and not a constant's. */
export enum Byte {
  TAB = 9,
  LF = 10,
  CR = 13,
  /** Also the bit that makes a letter lower case. */
  SPACE = 32,
  HASH = 35,
  PLUS = 43,
  MINUS = 45,
  DOT = 46,
  SLASH = 47,
  ZERO = 48,
  BACKSLASH = 92,
  LOWER_E = 101,
  LOWER_F = 102,
  LOWER_V = 118,
}
