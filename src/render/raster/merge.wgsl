// Brings the hardware's result and the caps into `visibility`, for the passes that read many depths for each pixel.
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (all(thread.xy < view.size)) { visibility[pixelAt(thread.xy)] = shownAt(thread.xy); }
}
