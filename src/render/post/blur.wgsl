// Makes one level of a chain of blurs, for bloom and for what is seen through rough glass. Going down, it filters the
// level above. Going up, it spreads the level below over its own (Jimenez, 2014).

// Only light that is too bright to show glows.
const BLOOM_THRESHOLD = 1.0;
// Brighter specks would flicker from frame to frame.
const MAX_GLOW = 64.0;
// How much of each level's glow comes from those below it.
const SCATTER = 0.6;

fn glowOf(shaded: vec4f) -> vec4f {
  let peak = peakOf(shaded.rgb);
  return vec4f(shaded.rgb * (clamp(peak - BLOOM_THRESHOLD, 0.0, MAX_GLOW) / max(peak, 1e-4)), 1.0);
}

// Four bilinear taps, `reach` texels of the source along each diagonal.
fn tent(uv: vec2f, reach: f32) -> vec4f {
  var sum = vec4f(0.0);
  for (var i = 0u; i < 4u; i++) {
    let offset = (vec2f(vec2u(i % 2u, i / 2u)) * 2.0 - 1.0) * reach / vec2f(textureDimensions(source));
    let texel = textureSampleLevel(source, atlasSampler, uv + offset, 0.0);
    sum += select(texel, glowOf(texel), stage == STAGE_LATE);
  }
  return sum * 0.25;
}

// STAGE_LATE marks bloom, STAGE_AGAIN the way up, and the height is the level.
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let size = textureDimensions(nextShaded);
  if (any(thread.xy >= size)) { return; }
  let uv = (vec2f(thread.xy) + 0.5) / vec2f(size);
  var color: vec4f;
  if (stage == 0u) {
    color = textureLoad(source, thread.xy, 0);
    // Where all is covered, alpha is free to say how much is light.
    if (view.background.a < 1.0) { color.a = min(color.a, 1.0); }
  } else if (isStage(STAGE_AGAIN)) {
    color = mix(textureLoad(shaded, thread.xy, 0), tent(uv, 0.6), SCATTER);
  } else {
    color = tent(uv, 0.85);
  }
  textureStore(nextShaded, thread.xy, color);
}
