// Turns the depths of a batch of shadow views into distances in their maps, and leaves `fragments` zeroed.
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  viewIndex = thread.z;
  if (view.isDue == 0u) { return; }
  var depth = fragments[pixelAt(thread.xy)];
  if (depth != 0u) { fragments[pixelAt(thread.xy)] = 0u; }
  if (view.usesHardware != 0u) { depth = max(depth, bitcast<u32>(textureLoad(hardwareDepth, thread.xy, 0))); }
  let distance = select(distanceAt(bitcast<f32>(depth)) * view.depthScale, NO_DISTANCE, depth == 0u);
  textureStore(nextShadows, thread.xy, view.shadowLayer, vec4u(bitcast<u32>(distance)));
}
