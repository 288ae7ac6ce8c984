// Temporal anti-aliasing: what the last picture has to say about a pixel. It is dropped where something nearer was in
// the way, and held to the colours that are around the pixel now, so that nothing leaves a ghost.

const MAX_TEMPORAL_SAMPLES = 10u;

// The 3x3 pixels of this sample.
struct Around { low: vec4f, high: vec4f, nearest: vec2u, distances: vec2f }

// A box in these hugs a neighbourhood's colours more closely than one in RGB.
const YCOCG_FROM_RGB = mat4x4f(0.25, 0.5, -0.25, 0, 0.5, 0, 0.5, 0, 0.25, -0.5, -0.25, 0, 0, 0, 0, 1);
const RGB_FROM_YCOCG = mat4x4f(1, 1, 1, 0, 1, 0, -1, 0, -1, 1, -1, 0, 0, 0, 0, 1);

fn lookAround(center: vec2u, glow: vec3f) -> Around {
  var around = Around(vec4f(MAX_HALF), vec4f(-MAX_HALF), center, vec2f(NO_DISTANCE, 0.0));
  for (var i = 0; i < 9; i++) {
    let pixel = withinView(vec2i(center) + vec2i(i % 3, i / 3) - 1);
    let color = YCOCG_FROM_RGB * develop(textureLoad(shaded, pixel, 0), glow);
    let distance = distanceOfPixel(pixel);
    around.low = min(around.low, color);
    around.high = max(around.high, color);
    if (distance < around.distances.x) { around.nearest = pixel; }
    around.distances = vec2f(min(around.distances.x, distance), max(around.distances.y, select(distance, 0.0, distance == NO_DISTANCE)));
  }
  return around;
}

// Catmull-Rom, without the corners. A bilinear filter would blur a little more in every frame.
fn lastColorAt(at: vec2f) -> vec4f {
  let corner = floor(at - 0.5);
  let t = at - 0.5 - corner;
  var weights = array(t * (t * (1.0 - 0.5 * t) - 0.5), 1.0 + t * t * (1.5 * t - 2.5), t * (0.5 + t * (2.0 - 1.5 * t)), t * t * (0.5 * t - 0.5));
  var sum = vec4f(0.0);
  var total = 0.0;
  for (var i = 1; i < 15; i++) {
    if (i == 3 || i == 12) { continue; }
    let weight = weights[i % 4].x * weights[i / 4].y;
    sum += lastMeanAt(withinView(vec2i(corner) + vec2i(i % 4, i / 4) - 1)).color * weight;
    total += weight;
  }
  return sum / total;
}

// An edge moves with the nearer of its two sides.
fn reproject(pixel: vec2u, around: Around) -> Mean {
  let isSky = around.distances.x == NO_DISTANCE;
  let point = vec4f(pointOfPixel(around.nearest, select(around.distances.x, 1.0, isSky)), f32(!isSky || view.perspective == 0.0));
  let past = inLastPicture(point);
  var own = vec2f(0.0);
  if (view.hasMotion != 0u) { own = unpack2x16float(textureLoad(motion, around.nearest, 0).x); }
  let at = past.xy + own + view.jitter + vec2f(vec2i(pixel) - vec2i(around.nearest));
  if (any(at < vec2f(0.0)) || any(at >= vec2f(view.size)) || past.z <= 0.0) { return Mean(); }

  var last = lastMeanAt(vec2u(at));
  // How far a moving thing has come towards the eye is not known.
  let doubt = around.distances.y - around.distances.x + past.z * select(0.01, 0.15, length(own) > 0.1);
  if (last.around < select(past.z - doubt, NO_DISTANCE * 0.5, isSky) && distance(at, vec2f(pixel) + 0.5) + f32(view.hasMoved) > 0.01) { return Mean(); }
  last.color = RGB_FROM_YCOCG * clamp(YCOCG_FROM_RGB * lastColorAt(at), around.low, around.high);
  last.count = min(last.count, MAX_TEMPORAL_SAMPLES - 1u);
  return last;
}
