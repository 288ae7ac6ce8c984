// Finds the solid, if any, that each pixel's ray is inside of where it passes the cut, and leaves `fragments` zeroed.
// The layers are the faces of solids that are cut, from there on. Each id is its instance, and then whether it is a front.

// A ray that starts inside leaves more often than it enters. Where there was no room for all faces, the first decides.
fn startsInside(faces: ptr<function, array<u32, LAYER_COUNT>>, solid: u32) -> bool {
  var exits = 0;
  var first = 0u;
  for (var layer = 0u; layer < LAYER_COUNT; layer++) {
    let face = (*faces)[layer];
    if (face >> 1u != solid) { continue; }
    exits += 1 - 2 * i32(face & 1u);
    if (first == 0u) { first = face; }
  }
  return exits > 0 || ((*faces)[LAYER_COUNT - 1u] != 0u && (first & 1u) == 0u);
}

// The distance ahead at which a ray enters what is kept, and by which plane. It is 0 if it never does.
fn entryOf(pixel: vec2u) -> vec2f {
  let start = pointOfPixel(pixel, 0.0);
  let step = select(view.forward, pointOfPixel(pixel, 1.0), view.perspective == 1.0);
  var entry = vec2f(view.clipFromRelative[3].z, -1.0);
  var exit = NO_DISTANCE;
  for (var index = 0u; index < view.sectionCount; index++) {
    let plane = sectionPlane(index);
    let rise = dot(plane.xyz, step);
    let distance = -dot(plane, vec4f(start, 1.0)) / select(rise, -1e-30, rise == 0.0);
    if (rise <= 0.0) { exit = min(exit, distance); } else if (distance > entry.x) { entry = vec2f(distance, f32(index)); }
  }
  return select(vec2f(0.0), entry, entry.y >= 0.0 && entry.x < exit);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let pixel = thread.xy + vec2u(0u, view.rows.x);
  if (pixel.x >= view.size.x || pixel.y >= view.rows.y) { return; }
  var faces: array<u32, LAYER_COUNT>;
  for (var layer = 0u; layer < LAYER_COUNT && take(pixelAt(pixel), layer) != 0u; layer++) { faces[layer] = take(pixelAt(pixel), PLANE_OF_IDS + layer); }
  // Of solids that overlap, the one that ends first is the inner one.
  var solid = 0u;
  for (var layer = 0u; layer < LAYER_COUNT && faces[layer] != 0u && solid == 0u; layer++) {
    if ((faces[layer] & 1u) == 0u && startsInside(&faces, faces[layer] >> 1u)) { solid = faces[layer] >> 1u; }
  }
  var cap = vec2u(0u);
  let entry = entryOf(pixel);
  if (solid != 0u && entry.x > 0.0) { cap = vec2u(solid | (u32(entry.y) << CAP_PLANE_SHIFT), bitcast<u32>(entry.x)); }
  textureStore(nextCaps, pixel, vec4u(cap, 0u, 0u));
}
