// Writes scattered quads into a heap. `edits` holds five words for each: its address, then its value.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let at = thread.x * 5u;
  if (at < arrayLength(&edits)) {
    heap[edits[at]] = vec4u(edits[at + 1u], edits[at + 2u], edits[at + 3u], edits[at + 4u]);
  }
}
