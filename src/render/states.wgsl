// What the user has set on an instance; see scene/state-table.ts. `record` is its index in the chunk.

struct Marks { flags: u32, opacity: f32, color: vec3f }

fn instanceIndex(record: u32) -> u32 {
  return view.chunk.x * CHUNK_INSTANCES + record;
}

fn marksOf(record: u32) -> Marks {
  let index = instanceIndex(record);
  if (index >= view.states.y) { return Marks(0u, 1.0, vec3f(0.0)); }
  let flags = extractBits(tables[view.states.x + view.states.y / 4u + index / 8u][index / 2u % 4u], index % 2u * 16u, 16u);
  let steps = vec3u(2047u, 2047u, 1023u);
  let color = (vec3u(tables[view.states.x + index / 4u][index % 4u]) >> vec3u(0u, 11u, 22u)) & steps;
  return Marks(flags, 1.0 - f32(flags >> CLEARNESS_SHIFT) / 255.0, vec3f(color) / vec3f(steps));
}

fn hasMark(marks: Marks, flag: u32) -> bool {
  return (marks.flags & flag) != 0u;
}
