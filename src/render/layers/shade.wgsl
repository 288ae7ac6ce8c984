// Shades each layer in place. As for opaque pixels, the passes with users' code come first.

// Smoother glass without a volume bends no ray, and so blends exactly with all that is behind it.
const MAX_CLEAR_BLUR = 0.5;

// How wide rough glass spreads a point, in pixels.
fn blurOf(roughness: f32) -> f32 {
  return roughness * roughness * saturate(2.0 * finish.ior - 2.0) * f32(view.size.y) * 0.3;
}

// Four taps hide the texels of a coarse level.
fn backdropAt(point: vec3f, blur: f32) -> vec4f {
  let clip = view.clipFromRelative * vec4f(point, 1.0);
  let center = pixelFromNdc(clip.xy / max(clip.w, 1e-20));
  var sum = vec4f(0.0);
  for (var i = 0u; i < 4u; i++) {
    let place = center + (vec2f(vec2u(i % 2u, i / 2u)) - 0.5) * blur * 0.5;
    sum += textureSampleLevel(source, backdropSampler, place / vec2f(view.size), log2(max(blur * 0.5, 1.0)));
  }
  return sum * 0.25;
}

// The opaque scene where the ray leaves the volume. With dispersion, red bends less than green, and blue more.
fn refracted(surface: Surface, toEye: vec3f) -> vec4f {
  let spread = (finish.ior - 1.0) * 0.025 * finish.dispersion;
  var seen = vec4f(0.0);
  for (var channel = select(1, 0, spread > 0.0); channel < select(2, 3, spread > 0.0); channel++) {
    let ray = refract(-toEye, surface.normal, 1.0 / max(finish.ior + spread * f32(channel - 1), 1.0));
    let texel = backdropAt(surface.position + ray * finish.thickness, blurOf(surface.roughness));
    seen = select(seen, texel, (vec4i(0, 1, 2, 1) == vec4i(channel)) | vec4(spread <= 0.0));
  }
  return seen;
}

// Occlusion is known only for what is opaque. A layer shares it as far as it lies close in front, as a decal does.
fn surroundingsOf(surface: Surface, pixel: vec2u) -> Surroundings {
  let behind = horizonAt(pixel / 2u).distance;
  if (!WITH_OCCLUSION || behind == 0.0) { return Surroundings(vec2f(1.0), vec4f(0.0)); }
  let gap = (behind - dot(surface.position, view.forward)) / (pixelSizeAt(behind) * f32(view.size.y));
  let share = saturate(1.1 - gap * 4.0);
  let around = surroundingsAt(pixel);
  return Surroundings(mix(vec2f(1.0), around.open, share), around.bounce * share);
}

// The nearest layer that bends the ray leaves what it sees in place of the opaque pixel, so that the layers behind it
// still show. `share` is how much of all that passes the layer is bent.
fn replaceBackdrop(surface: Surface, toEye: vec3f, pixel: vec2u, share: f32) {
  var seen = mix(textureLoad(source, pixel, 0), refracted(surface, toEye), share);
  if (view.background.a < 1.0) { seen.a = IS_LIGHT + (1.0 - seen.a); }
  textureStore(nextShaded, pixel, seen);
}

fn shadeLayer(id: u32, pixel: vec2u, isBent: bool) -> Layer {
  let surface = surfaceAt(id, pixel);
  if (surface.unlit) { return Layer(LAYER_SHADED | LAYER_UNLIT, max(surface.baseColor, vec3f(0.0)) * surface.alpha, vec3f(1.0 - surface.alpha)); }
  let lobes = lobesOf(surface, towardsEye(surface.position));
  var layer = Layer(LAYER_SHADED, light(lobes, surface, pixel, surroundingsOf(surface, pixel)) * surface.alpha, vec3f(1.0 - surface.alpha));
  if (!WITH_TRANSMISSION || finish.transmission == 0.0) { return layer; }

  // A volume has absorbed its share by the time that the ray leaves it.
  let isExit = isBent && facet.isBack;
  let tint = lobes.transmitted * exp(-finish.absorption * select(finish.thickness, 0.0, isExit)) * surface.alpha;
  layer.through += tint;
  if (finish.thickness == 0.0 && blurOf(surface.roughness) < MAX_CLEAR_BLUR) { return layer; }
  layer.flags |= LAYER_REFRACTS;
  if (!isBent) { replaceBackdrop(surface, lobes.toEye, pixel, peakOf(tint) / max(peakOf(layer.through), 1e-6)); }
  return layer;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let pixel = thread.xy + vec2u(0u, view.rows.x);
  if (pixel.x >= view.size.x || pixel.y >= view.rows.y) { return; }
  let index = pixelAt(pixel);
  askFrom(pixel);
  var isBent = false;
  for (var layer = 0u; layer < LAYER_COUNT; layer++) {
    var words = vec2u(fragments[wordAt(index, layer)], 0u);
    if (words.x == 0u) { break; }
    let id = fragments[wordAt(index, PLANE_OF_IDS + layer)];
    if (words.x < LAYER_SHADED && id != 0u && (SHADER == 0u || shaderOf(id) == SHADER)) {
      if (layer == 0u) { fragments[wordAt(index, PLANE_OF_FRONT)] = words.x; }
      words = packLayer(shadeLayer(id, pixel, isBent));
      fragments[wordAt(index, layer)] = words.x;
      fragments[wordAt(index, PLANE_OF_IDS + layer)] = words.y;
    }
    isBent |= words.x >= LAYER_SHADED && (words.x & LAYER_REFRACTS) != 0u;
  }
  if (mark >= MARK_IS_SELECTED) { textureStore(nextMarks, pixel, vec4u(MARK_IS_SELECTED)); }
}
