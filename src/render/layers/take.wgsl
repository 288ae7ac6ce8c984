// Reads a word of a pixel's layers for the last time.
fn take(index: u32, plane: u32) -> u32 {
  let word = fragments[wordAt(index, plane)];
  if (word != 0u) { fragments[wordAt(index, plane)] = 0u; }
  return word;
}
