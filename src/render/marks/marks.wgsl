// What shading notes at each pixel for the passes that draw lines: a normal in two bytes, a key for caps, and flags.
const MARK_IS_SELECTED = 1u << 31u;
const MARK_HAS_EDGES = 1u << 30u;
const MARK_KEY_SHIFT = 16u;
const MARK_KEY_BITS = 14u;
