// How sampling asks for a texture's pages. All write the same value, so they need no atomics.

fn isAskingAt(pixel: vec2u) -> bool {
  return view.askingRow == 0u || pixel.y % ASKING_ROWS + 1u == view.askingRow;
}

fn writeWant(number: u32) {
  textureStore(wantedPages, vec2u(number % WANTS_WIDTH, number / WANTS_WIDTH), vec4u(1u));
}
