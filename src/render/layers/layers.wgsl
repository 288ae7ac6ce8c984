// The transparent fragments of a band of rows, in `fragments`. Each kind of word has a plane of its own, so a pixel
// with few layers touches little memory. All are zero between bands.
//
//   depths  the nearest LAYER_COUNT, in order; once shaded, a layer's flags and what it lets through
//   ids     their triangles; once shaded, their light
//   tail    sums over all that lie behind those: colour times optical depth, and optical depth
//   front   the depth of the first, which shading overwrites

const PLANE_OF_IDS = LAYER_COUNT;
const PLANE_OF_TAIL = 2u * LAYER_COUNT;
const PLANE_OF_FRONT = PLANE_OF_TAIL + 4u;
const TAIL_STEPS = 1024.0;

const LAYER_SHADED = 1u << 31u;
const LAYER_UNLIT = 1u << 30u;
// It bends the ray.
const LAYER_REFRACTS = 1u << 29u;

// `index` is the pixel's in the view.
fn wordAt(index: u32, plane: u32) -> u32 {
  return (plane * (view.rows.y - view.rows.x) - view.rows.x) * view.size.x + index;
}

struct Layer { flags: u32, light: vec3f, through: vec3f }

// Light has 9 bits for each channel, and a shared exponent.
fn packLayer(layer: Layer) -> vec2u {
  const SHIFTS = vec3u(1u, 1u << 9u, 1u << 18u);
  let light = min(layer.light, vec3f(65000.0));
  let exponent = clamp(frexp(max(peakOf(light), 1e-9) * 1.002).exp + 15, 0, 31);
  let channels = vec3u(ldexp(light, vec3i(24 - exponent)) + 0.5);
  return vec2u(layer.flags | dot(vec3u(saturate(layer.through) * 511.0 + 0.5), SHIFTS), dot(channels, SHIFTS) | (u32(exponent) << 27u));
}

fn unpackLayer(words: vec2u) -> Layer {
  const SHIFTS = vec3u(0u, 9u, 18u);
  let light = ldexp(vec3f((vec3u(words.y) >> SHIFTS) & vec3u(511u)), vec3i(i32(words.y >> 27u) - 24));
  return Layer(words.x, light, vec3f((vec3u(words.x) >> SHIFTS) & vec3u(511u)) / 511.0);
}
