// What the user has set on an instance; see scene/state-table.ts. `record` is its index in the chunk.

struct Marks { flags: u32, opacity: f32, color: vec3f, hasColor: bool }

fn instanceIndex(record: u32) -> u32 {
  return view.chunk.x * CHUNK_INSTANCES + record;
}

fn marksOf(record: u32) -> Marks {
  let index = instanceIndex(record);
  var words = vec2u(0u);
  if (index < view.states.y) {
    let quad = tables[view.states.x + index / 2u];
    words = select(quad.xy, quad.zw, index % 2u == 1u);
  }
  let roots = vec3f((vec3u(words.y) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) / 1023.0;
  return Marks(words.x, 1.0 - f32(words.x >> CLEARNESS_SHIFT) / 255.0, roots * roots, words.y != 0u);
}

fn hasMark(marks: Marks, flag: u32) -> bool {
  return (marks.flags & flag) != 0u;
}
