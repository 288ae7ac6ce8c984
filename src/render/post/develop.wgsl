// From what shading leaves to what is shown. A shaded pixel is either exposed light, with this as its alpha, or a
// premultiplied colour that is meant to be shown as it is: an unlit material, or the background.
const IS_LIGHT = 2.0;
const MAX_HALF = 65504.0;

fn isLight(shaded: vec4f) -> bool {
  return shaded.a > 1.5;
}

// Linear and premultiplied. `glow` is the bloom's light.
fn develop(shaded: vec4f, glow: vec3f) -> vec4f {
  var color = shaded;
  if (isLight(shaded)) {
    color = vec4f(toneMap(shaded.rgb + glow), 1.0);
  } else if (any(glow > vec3f(0.0))) {
    let added = saturate(toneMap(glow));
    color += vec4f(added, peakOf(added)) * saturate(1.0 - color);
  }
  return clamp(color, vec4f(0.0), vec4f(vec3f(view.brightest), 1.0));
}
