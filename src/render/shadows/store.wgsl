// Turns the depths of a batch of shadow views into distances in their maps, and leaves `fragments` zeroed.

fn storeTexel(texel: vec2u) {
  var depth = fragments[pixelAt(texel)];
  if (depth != 0u) { fragments[pixelAt(texel)] = 0u; }
  if (view.usesHardware != 0u) { depth = max(depth, bitcast<u32>(textureLoad(hardwareDepth, texel, 0))); }
  let distance = select(distanceAt(bitcast<f32>(depth)) * view.depthScale, NO_DISTANCE, depth == 0u);
  textureStore(nextShadows, texel, view.shadowLayer, vec4u(bitcast<u32>(distance)));
}

// A workgroup takes 32x32 texels, so that few are started for a map that is kept.
@compute @workgroup_size(32, 2)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  viewIndex = group.z;
  if (view.isDue == 0u) { return; }
  for (var row = 0u; row < 32u; row += 2u) { storeTexel(group.xy * 32u + thread.xy + vec2u(0u, row)); }
}
