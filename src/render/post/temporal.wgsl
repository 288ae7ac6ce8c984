// Temporal anti-aliasing: what the last picture has to say about a pixel. It is dropped where it shows another
// surface, and held to the colours that are around the pixel now, so that nothing leaves a ghost.

const MAX_TEMPORAL_SAMPLES = 10u;
// More in one frame is a cut: as a share of the picture, and as a factor of a thing's size in it.
const MAX_TRAVEL = 0.1;
const MAX_MAGNIFICATION = 1.25;
// Reading between pixels blurs, and that adds up over the frames. This much is added to the filter's negative lobes.
const SHARPENING = 0.16;

// The 3x3 pixels of this sample.
struct Around { low: vec4f, high: vec4f, nearest: vec2u, distances: vec2f, hasSky: bool }

// A box in these hugs a neighbourhood's colours more closely than one in RGB.
const YCOCG_FROM_RGB = mat4x4f(0.25, 0.5, -0.25, 0, 0.5, 0, 0.5, 0, 0.25, -0.5, -0.25, 0, 0, 0, 0, 1);
const RGB_FROM_YCOCG = mat4x4f(1, 1, 1, 0, 1, 0, -1, 0, -1, 1, -1, 0, 0, 0, 0, 1);

fn lookAround(center: vec2u, glow: vec3f) -> Around {
  var around = Around(vec4f(MAX_HALF), vec4f(-MAX_HALF), center, vec2f(NO_DISTANCE, 0.0), false);
  for (var i = 0; i < 9; i++) {
    let pixel = withinView(vec2i(center) + vec2i(i % 3, i / 3) - 1);
    let color = YCOCG_FROM_RGB * develop(textureLoad(shaded, pixel, 0), glow);
    let distance = distanceOfPixel(pixel);
    around.low = min(around.low, color);
    around.high = max(around.high, color);
    around.hasSky |= distance == NO_DISTANCE;
    if (distance < around.distances.x) { around.nearest = pixel; }
    around.distances = vec2f(min(around.distances.x, distance), max(around.distances.y, select(distance, 0.0, distance == NO_DISTANCE)));
  }
  return around;
}

// Catmull-Rom, without the corners.
fn lastColorAt(at: vec2f) -> vec4f {
  let corner = floor(at - 0.5);
  let t = at - 0.5 - corner;
  let lobes = mat2x2f(0.5 - 0.5 * t + SHARPENING, 0.5 * t + SHARPENING);
  let eased = t * t * (3.0 - 2.0 * t);
  let both = t * (1.0 - t);
  var weights = array(-both * lobes[0], 1.0 - eased + both * lobes[1], eased + both * lobes[0], -both * lobes[1]);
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

// How much larger things at a point are now than in the last picture.
fn magnification(point: vec4f) -> f32 {
  let now = transpose(view.clipFromRelative);
  let then = transpose(view.pastClipFromRelative);
  return length(now[1].xyz) * dot(then[3], point) / (length(then[1].xyz) * dot(now[3], point));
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

  let travel = distance(at, vec2f(pixel) + 0.5);
  if (travel > MAX_TRAVEL * f32(max(view.size.x, view.size.y)) || magnification(point) > MAX_MAGNIFICATION) { return Mean(); }

  let last = lastMeanAt(vec2u(at));
  // How far a moving thing has come towards the eye is not known.
  let doubt = around.distances.y - around.distances.x + past.z * select(0.01, 0.15, length(own) > 0.1);
  let wasHidden = last.around < select(past.z - doubt, NO_DISTANCE * 0.5, isSky);
  let wasAbsent = !around.hasSky && last.around > past.z + doubt;
  if ((wasHidden || wasAbsent) && travel + f32(view.hasMoved) > 0.01) { return Mean(); }
  let color = RGB_FROM_YCOCG * clamp(YCOCG_FROM_RGB * lastColorAt(at), around.low, around.high);
  return Mean(color, last.distance, last.around, min(last.count, MAX_TEMPORAL_SAMPLES - 1u), 0u, last.isLight);
}
