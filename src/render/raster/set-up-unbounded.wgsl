// Sets up a triangle that crosses the near plane or the guard band, without clipping it: its edges are lines in
// homogeneous coordinates (Olano and Greer, 1997). Each edge depends on its two ends alone, so neighbours agree on it.

// x, y and w, scaled to about 1, then z on the same scale.
fn homogeneous(clip: vec4f) -> vec4f {
  if (isSnappable(clip)) { return vec4f(snap(clip) / abs(subpixelsPerNdc()), 1.0, clip.z / clip.w); }
  return vec4f(clip.x, -clip.y, clip.w, clip.z) / max(max(abs(clip.x), abs(clip.y)), max(abs(clip.w), 1e-30));
}

// Exactly the negative of the line from b to a, however the compiler fuses the products.
fn lineThrough(a: vec3f, b: vec3f) -> vec3f {
  let swap = a.x > b.x || (a.x == b.x && (a.y > b.y || (a.y == b.y && a.z > b.z)));
  let line = cross(select(a, b, swap), select(b, a, swap));
  return select(line, -line, swap) / vec3f(abs(subpixelsPerNdc()), 1.0);
}

// A point and a direction in integers.
fn integerEdge(a: vec4f, b: vec4f, line: vec3f) -> vec4i {
  if (isSnappable(a) && isSnappable(b)) { return vec4i(vec2i(snap(a)), vec2i(snap(b) - snap(a))); }
  let scale = max(abs(line.x), abs(line.y));
  // A line at infinity has the whole view on one side, like any line beyond the guard band.
  let normal = select(normalize(line.xy / scale), vec2f(1.0, 0.0), scale < 1e-30);
  let offset = -line.z / max(dot(line.xy, normal), 1e-30);
  var point = round(normal * clamp(offset, -GUARD_BAND, GUARD_BAND));
  if (isSnappable(a)) { point = snap(a); }
  if (isSnappable(b)) { point = snap(b); }
  return vec4i(vec2i(point), vec2i(round(vec2f(normal.y, -normal.x) * 0x1p21f)));
}

// The pixels that the part beyond the near plane can cover.
fn coverVisiblePart(clip: mat3x4f) -> ScreenTriangle {
  var lowest = vec2f(GUARD_BAND);
  var highest = vec2f(-GUARD_BAND);
  for (var i = 0u; i < 6u; i++) {
    // Each corner looks along both its edges for the near plane, if it is not beyond it already.
    let a = clip[i % 3u];
    let b = clip[(i + 1u + i / 3u) % 3u];
    if (a.z > a.w && b.z > b.w) { continue; }
    var point = a;
    if (a.z > a.w) { point = mix(a, b, (a.z - a.w) / ((a.z - a.w) - (b.z - b.w))); }
    // On the near plane w equals z, which does not cancel to nothing as w does.
    let perNdc = subpixelsPerNdc() / select(point.w, point.z, a.z > a.w);
    let rounding = select(vec2f(0.0), (abs(a.xy) + abs(b.xy)) * 1e-6 * abs(perNdc), a.z > a.w);
    lowest = min(lowest, point.xy * perNdc - rounding);
    highest = max(highest, point.xy * perNdc + rounding);
  }
  let band = vec2f(GUARD_BAND);
  return coverBox(vec2i(clamp(lowest, -band, band)) - 2, vec2i(clamp(highest, -band, band)) + 2);
}

fn setUpUnbounded(clip: mat3x4f, twoSided: bool) -> ScreenTriangle {
  let rows = transpose(clip);
  let w = rows[3];
  if (all(rows[2] > w) || all(rows[0] > w) || all(rows[0] < -w) || all(rows[1] > w) || all(rows[1] < -w)) { return NOTHING; }
  var screen = coverVisiblePart(clip);
  if (any(screen.low > screen.high)) { return NOTHING; }

  let corners = mat3x4f(homogeneous(clip[0]), homogeneous(clip[1]), homogeneous(clip[2]));
  let volume = determinant(mat3x3f(corners[0].xyz, corners[1].xyz, corners[2].xyz));
  if (volume == 0.0 || (volume > 0.0 && !twoSided)) { return NOTHING; }
  screen.isBack = volume > 0.0;
  let inward = select(-1, 1, screen.isBack);
  var plane = vec3f(0.0);
  for (var i = 0u; i < 3u; i++) {
    let next = (i + 1u) % 3u;
    let line = lineThrough(corners[i].xyz, corners[next].xyz);
    let edge = integerEdge(clip[i], clip[next], line);
    screen.x0[i] = edge.x;
    screen.y0[i] = edge.y;
    screen.dx[i] = edge.z * inward;
    screen.dy[i] = edge.w * inward;
    plane += line * (corners[(i + 2u) % 3u].w / volume);
  }
  screen.depthPlane = vec3f(dot(plane, vec3f(f32(screen.x0.x), f32(screen.y0.x), 1.0)), plane.xy);

  // No point of a triangle is farther than its farthest corner.
  let depths = select(rows[2] / w, vec3f(1.0), rows[2] > w);
  screen.depthBounds = vec2f(min(depths.x, min(depths.y, depths.z)), 2.0);
  return screen;
}
