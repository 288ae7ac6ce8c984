// Gathers the true occlusion of the environment from shadow maps, a few directions at a time. What is kept is the ratio
// of light with shadows to light without (Heitz and others, 2018), so an open surface has no noise at all.
// With STAGE_AGAIN it adds the job's directions; without, it notes the surface at each of its pixels.

fn isOpen(direction: u32, receiver: Receiver, noise: vec2f) -> f32 {
  for (var layer = direction * job.cascades; layer < (direction + 1u) * job.cascades; layer++) {
    if (maps[layer].reach == 0.0) { continue; }
    let lookup = lookUp(maps[layer], job.side, receiver);
    if (lookup.edge < 0.98) { return f32(isLit(shadows, layer, lookup, floor(lookup.texel + noise * 2.0 - 1.0))); }
  }
  return 1.0;
}

fn addDirections(texel: vec2u, given: Gathered) -> Gathered {
  var record = given;
  let point = pointOfPixel(texel * view.gatherStride, record.distance);
  let receiver = Receiver(point, record.normal, pixelSizeAt(record.distance) * job.lodError);
  let mirror = reflect(-towardsEye(point), record.shadedNormal);
  for (var i = 0u; i < job.count / job.cascades; i++) {
    let direction = job.directions[i];
    if (dot(record.normal, direction.xyz) <= 0.0) { continue; }
    let cosine = max(dot(record.shadedNormal, direction.xyz), 0.01);
    let noise = fract(vec2f(texel) * mat2x2f(0.7549, 0.5698, 0.4302, 0.8192) + direction.xz * 97.0);
    let shares = vec2f(isOpen(i, receiver, noise), 1.0) * direction.w * 256.0;
    record.diffuse += shares * cosine;
    record.mirror += shares * (exp((dot(mirror, direction.xyz) - 1.0) * job.sharpness) + cosine * 0.002);
  }
  return record;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let texel = thread.xy;
  if (any(texel >= gatherSize())) { return; }
  let at = texel.y * gatherSize().x + texel.x;
  if (isStage(STAGE_AGAIN)) {
    if (gathered[at].x == 0u) { return; }
    let record = addDirections(texel, gatheredAt(texel));
    gathered[at] = vec4u(gathered[at].xy, pack2x16float(record.diffuse), pack2x16float(record.mirror));
    return;
  }
  let distance = distanceOfPixel(texel * view.gatherStride);
  var words = vec2u(0u);
  if (distance < NO_DISTANCE) {
    let normal = foldNormal(planeAt(texel * view.gatherStride, distance).normal);
    let shadedNormal = foldNormal(directionOf(textureLoad(shaded, texel * view.gatherStride, 0).xyz));
    words = vec2u(bitcast<u32>(distance), pack4x8snorm(vec4f(normal, shadedNormal)));
  }
  gathered[at] = vec4u(words, 0u, 0u);
}
