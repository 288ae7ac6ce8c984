// Whether light reaches a point. A map's texel holds the distance ahead of the first thing in the light's way.

// `normal` is the triangle's own, and `slack` how far the point may lie under the surface that was drawn in the map.
struct Receiver { position: vec3f, normal: vec3f, slack: f32 }

struct Lookup {
  texel: vec2f,
  distance: f32,
  // How the distance of the receiver's plane changes from one texel to the next.
  slope: vec2f,
  // 0 in the map's middle, and 1 at its edge.
  edge: f32,
}

fn eyeOf(map: ShadowMap) -> vec3f {
  return relativeCorner(map.eyeCell) + map.eyeOffset;
}

fn lookUp(map: ShadowMap, side: u32, receiver: Receiver) -> Lookup {
  let given = receiver.position - eyeOf(map);
  let hasPerspective = map.perspective == 1.0;
  let spread = select(1.0, dot(given, map.forward), hasPerspective);
  let texelSize = 2.0 * map.reach / f32(side) * spread;
  let point = given + receiver.normal * (texelSize * 0.6 + max(texelSize, max(map.lodScale * spread, receiver.slack)));
  let clip = map.clipFromRelative * vec4f(point, 1.0);
  let ndc = clip.xy / clip.w;
  let ray = select(map.forward, point / clip.w, hasPerspective);
  let tilt = (map.clipFromRelative * vec4f(receiver.normal, 0.0)).xy * map.reach * vec2f(1.0, -1.0);
  let distance = select(-clip.z * map.depthScale, clip.w, hasPerspective);
  let rounding = select(map.depthScale, distance, hasPerspective) * 1e-6;
  return Lookup((ndc * vec2f(0.5, -0.5) + 0.5) * f32(side), distance - rounding, tilt * texelSize / max(-dot(receiver.normal, ray), 0.1), max(abs(ndc.x), abs(ndc.y)));
}

fn blockerAt(maps: texture_2d_array<u32>, layer: u32, texel: vec2f) -> f32 {
  return bitcast<f32>(textureLoad(maps, vec2u(max(texel, vec2f(0.0))), layer, 0).x);
}

// Only where the plane comes nearer the light is it followed: a surface that curves up would shadow itself.
fn receiverAt(lookup: Lookup, texel: vec2f) -> f32 {
  return lookup.distance + min(dot(lookup.slope, texel + 0.5 - lookup.texel), 0.0);
}

fn isLit(maps: texture_2d_array<u32>, layer: u32, lookup: Lookup, texel: vec2f) -> bool {
  return blockerAt(maps, layer, texel) >= receiverAt(lookup, texel);
}

// The lit share of a box of 3x3 texels. What is nearer the light than the receiver, but under its plane, has no say: it
// may be the same surface, or the outside of a wall that the plane runs through. The lift keeps such texels few.
fn litShare(maps: texture_2d_array<u32>, layer: u32, lookup: Lookup) -> f32 {
  let corner = floor(lookup.texel - 1.5);
  var litAndBlocked = vec2f(0.0);
  for (var y = 0; y < 4; y++) {
    for (var x = 0; x < 4; x++) {
      let texel = corner + vec2f(vec2i(x, y));
      let overlap = saturate(2.0 - abs(texel + 0.5 - lookup.texel));
      let blocker = blockerAt(maps, layer, texel);
      litAndBlocked += select(vec2f(0.0), vec2f(overlap.x * overlap.y), vec2(blocker >= lookup.distance, blocker < receiverAt(lookup, texel)));
    }
  }
  return litAndBlocked.x / max(litAndBlocked.x + litAndBlocked.y, 1e-6);
}
