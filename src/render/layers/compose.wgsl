// Blends each pixel's layers, from the front, over what is opaque, and leaves `fragments` zeroed.

struct Blend {
  // What is to be tone-mapped, and the share of the pixel that it covers.
  light: vec4f,
  // What is to be shown as it is, likewise.
  shown: vec4f,
  through: vec3f,
}

fn meanOf(color: vec3f) -> f32 {
  return dot(color, vec3f(1.0 / 3.0));
}

fn putBehind(blend: ptr<function, Blend>, layer: Layer) {
  let added = vec4f(layer.light * (*blend).through, meanOf((*blend).through * (1.0 - layer.through)));
  if ((layer.flags & LAYER_UNLIT) != 0u) { (*blend).shown += added; } else { (*blend).light += added; }
  (*blend).through *= layer.through;
}

// Refraction blurs the kinds of pixel together. An alpha from 1 to 2 is part colour and part light, and one from 2 to 3
// is light that covers less and less.
fn putBackdrop(blend: ptr<function, Blend>, color: vec4f) {
  let cover = min(saturate(color.a), IS_LIGHT + 1.0 - color.a);
  let added = vec4f(color.rgb * (*blend).through, meanOf((*blend).through) * cover);
  (*blend).light += added * saturate(color.a - 1.0);
  (*blend).shown += added * saturate(IS_LIGHT - color.a);
}

fn tailOf(index: u32, flags: u32) -> Layer {
  var sums: vec4f;
  for (var i = 0u; i < 4u; i++) { sums[i] = f32(take(index, PLANE_OF_TAIL + i)); }
  let through = exp(-sums.w / TAIL_STEPS);
  return Layer(flags & LAYER_UNLIT, sums.rgb / max(sums.w, 1.0) * (1.0 - through), vec3f(through));
}

// A pixel that is all light stays so, and can glow. In any other the light is tone-mapped here, as far as it covers.
fn flatten(blend: Blend) -> vec4f {
  if (blend.light.a > 0.999) { return vec4f(min(blend.light.rgb + blend.shown.rgb, vec3f(MAX_HALF)), IS_LIGHT); }
  // Glass covers little, and can mirror much.
  let cover = clamp(peakOf(blend.light.rgb), max(blend.light.a, 1e-6), 1.0);
  let shown = blend.shown * saturate((1.0 - cover) / (1.0 - blend.light.a));
  return vec4f(max(toneMap(blend.light.rgb / cover), vec3f(0.0)) * cover + select(shown.rgb, blend.shown.rgb, view.toneMap == TONE_MAP_NONE), min(cover + shown.a, 1.0));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let pixel = thread.xy + vec2u(0u, view.rows.x);
  if (pixel.x >= view.size.x || pixel.y >= view.rows.y) { return; }
  let index = pixelAt(pixel);
  var color = textureLoad(shaded, pixel, 0);
  if (fragments[wordAt(index, 0u)] != 0u) {
    var blend = Blend(vec4f(0.0), vec4f(0.0), vec3f(1.0));
    for (var layer = 0u; layer < LAYER_COUNT; layer++) {
      let flags = take(index, layer);
      if (flags == 0u) { break; }
      let words = vec2u(flags, take(index, PLANE_OF_IDS + layer));
      if (flags >= LAYER_SHADED) { putBehind(&blend, unpackLayer(words)); }
      if (layer == LAYER_COUNT - 1u) { putBehind(&blend, tailOf(index, flags)); }
    }
    // Anti-aliasing follows one depth, and a host is given one: that of what shows most.
    let front = take(index, PLANE_OF_FRONT);
    if (front != 0u && (visibility[index].y == 0u || meanOf(blend.through) < 0.5)) { visibility[index].y = front; }
    putBackdrop(&blend, color);
    color = flatten(blend);
  }
  textureStore(nextShaded, pixel, color);
}
