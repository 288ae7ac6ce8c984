// Turns a triangle into three integer edges and a depth plane, in subpixels around the view's centre.

struct ScreenTriangle {
  // The first and last pixel that it can cover. None if `low` is past `high`.
  low: vec2i,
  high: vec2i,
  // About the most pixels that it covers in one column.
  columnPixels: i32,
  // A point on each edge, and the edge's direction. The inside is where dx * (y - y0) - dy * (x - x0) is positive.
  x0: vec3i,
  y0: vec3i,
  dx: vec3i,
  dy: vec3i,
  // Depth at (x0.x, y0.x), then its change with x and with y.
  depthPlane: vec3f,
  depthBounds: vec2f,
  isBack: bool,
}

const NOTHING = ScreenTriangle(vec2i(1), vec2i(0), 0, vec3i(), vec3i(), vec3i(), vec3i(), vec3f(), vec2f(), false);

// Where the centre of pixel (0, 0) is.
fn firstPixelCenter() -> vec2i {
  return (1 - vec2i(view.size)) * (SUBPIXELS / 2);
}

fn coverBox(lowest: vec2i, highest: vec2i) -> ScreenTriangle {
  var screen = NOTHING;
  screen.low = max((lowest - firstPixelCenter() + SUBPIXELS - 1) >> vec2u(SUBPIXEL_BITS), vec2i(0, i32(view.rows.x)));
  screen.high = min((highest - firstPixelCenter()) >> vec2u(SUBPIXEL_BITS), vec2i(vec2u(view.size.x, view.rows.y)) - 1);
  screen.columnPixels = screen.high.y - screen.low.y + 1;
  return screen;
}

// For a triangle whose corners can all be snapped, as nearly all can.
fn setUpSnapped(clip: mat3x4f, twoSided: bool) -> ScreenTriangle {
  let a = vec2i(snap(clip[0]));
  let b = vec2i(snap(clip[1]));
  let c = vec2i(snap(clip[2]));
  let lowest = min(a, min(b, c));
  let highest = max(a, max(b, c));
  var screen = coverBox(lowest, highest);
  if (any(screen.low > screen.high)) { return NOTHING; }

  // Twice the area needs 45 bits. Where floats cannot tell its sign it is small, and integers that wrap are exact.
  let u = b - a;
  let v = c - a;
  let rough = f32(u.x) * f32(v.y) - f32(u.y) * f32(v.x);
  let area = select(f32(u.x * v.y - u.y * v.x), rough, abs(rough) > 0x1p30f);
  // With y down, a front face has a negative area.
  if (area == 0.0 || (area > 0.0 && !twoSided)) { return NOTHING; }

  screen.isBack = area > 0.0;
  let inward = select(-1, 1, screen.isBack);
  screen.x0 = vec3i(a.x, b.x, c.x);
  screen.y0 = vec3i(a.y, b.y, c.y);
  screen.dx = (screen.x0.yzx - screen.x0) * inward;
  screen.dy = (screen.y0.yzx - screen.y0) * inward;
  screen.columnPixels = min(screen.columnPixels, (i32(abs(area) / f32(highest.x - lowest.x)) >> SUBPIXEL_BITS) + 1);

  let z = vec3f(clip[0].z, clip[1].z, clip[2].z) * (1.0 / vec3f(clip[0].w, clip[1].w, clip[2].w));
  let rise = z.yz - z.x;
  let slope = (rise.x * vec2f(vec2i(v.y, -v.x)) - rise.y * vec2f(vec2i(u.y, -u.x))) / area;
  screen.depthPlane = vec3f(z.x, slope);
  screen.depthBounds = vec2f(min(z.x, min(z.y, z.z)), min(max(z.x, max(z.y, z.z)), 1.0));
  return screen;
}

fn setUp(clip: mat3x4f, twoSided: bool) -> ScreenTriangle {
  if (isSnappable(clip[0]) && isSnappable(clip[1]) && isSnappable(clip[2])) { return setUpSnapped(clip, twoSided); }
  return setUpUnbounded(clip, twoSided);
}

// The first and last row that a triangle covers in a column, exactly, by the top-left rule.
fn rowsInColumn(screen: ScreenTriangle, column: i32) -> vec2i {
  let origin = firstPixelCenter();
  let x = origin.x + column * SUBPIXELS - screen.x0;
  let vertical = screen.dx == vec3i(0);
  // Floats find the row nearest to each edge. There the edge function is small, so integers that wrap are exact.
  let crossing = vec3f(screen.y0 - origin.y) + vec3f(x) * (vec3f(screen.dy) / select(vec3f(screen.dx), vec3f(1.0), vertical));
  let row = vec3i(round(clamp(crossing / f32(SUBPIXELS), vec3f(-32768.0), vec3f(32768.0))));
  let value = select(screen.dx * (origin.y + row * SUBPIXELS - screen.y0) - screen.dy * x, -sign(screen.dy) * x, vertical);
  let topLeft = (screen.dy < vec3i(0)) | ((screen.dy == vec3i(0)) & (screen.dx > vec3i(0)));
  let outside = value < select(vec3i(1), vec3i(0), topLeft);
  if (any(vertical & outside)) { return vec2i(1, 0); }
  let first = select(vec3i(screen.low.y), row + vec3i(outside), screen.dx > vec3i(0));
  let last = select(vec3i(screen.high.y), row - vec3i(outside), screen.dx < vec3i(0));
  return vec2i(max(max(first.x, first.y), max(first.z, screen.low.y)), min(min(last.x, last.y), min(last.z, screen.high.y)));
}

// Above 1 where the triangle is in front of the near plane.
fn depthAt(screen: ScreenTriangle, pixel: vec2i) -> f32 {
  let offset = vec2f(firstPixelCenter() + pixel * SUBPIXELS - vec2i(screen.x0.x, screen.y0.x));
  let depth = fma(screen.depthPlane.z, offset.y, fma(screen.depthPlane.y, offset.x, screen.depthPlane.x));
  return clamp(depth, screen.depthBounds.x, screen.depthBounds.y);
}
