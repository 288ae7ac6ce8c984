// Sums the light that a surface sends to the eye: from the sun, the lights of its tile, and the environment.

fn receiverOf(surface: Surface) -> Receiver {
  // The detail that is drawn can lie this far within the true surface, which casts the shadow.
  let slack = view.lodScale * select(1.0, dot(surface.position, view.forward), view.perspective == 1.0);
  return Receiver(surface.position + facet.bulge, facet.normal, slack);
}

fn sunlight(lobes: Lobes, surface: Surface) -> vec3f {
  let light = reflected(lobes, view.sunDirection) * view.sunColor;
  if (!WITH_SUN_SHADOWS || all(light == vec3f(0.0))) { return light; }
  return light * sunVisibility(receiverOf(surface));
}

// KHR_lights_punctual's falloff with distance and angle.
fn lamplight(lobes: Lobes, surface: Surface, lamp: Light) -> vec3f {
  var toLight = -lamp.direction;
  var strength = 1.0 / PI;
  if (lamp.kind != LIGHT_DIRECTIONAL) {
    let offset = lamp.position - surface.position;
    let square = max(dot(offset, offset), 1e-12);
    let reach = square / (lamp.range * lamp.range);
    if (reach >= 1.0) { return vec3f(0.0); }
    toLight = offset * inverseSqrt(square);
    strength *= (1.0 - reach * reach) / square;
  }
  if (lamp.kind == LIGHT_SPOT) {
    let inside = saturate((-dot(toLight, lamp.direction) - lamp.cosOuter) / max(lamp.cosInner - lamp.cosOuter, 1e-4));
    strength *= inside * inside;
  }
  let light = reflected(lobes, toLight) * lamp.color * strength;
  if (!WITH_LAMP_SHADOWS || lamp.firstFace == NO_FACE || all(light == vec3f(0.0))) { return light; }
  return light * lampVisibility(lamp, receiverOf(surface));
}

fn tileLight(lobes: Lobes, surface: Surface, pixel: vec2u) -> vec3f {
  let bin = binAt(pixel / LIGHT_TILE);
  var sum = vec3f(0.0);
  for (var page = 0u; page < summaryWords(); page++) {
    for (var words = lists[bin + page]; words != 0u; words &= words - 1u) {
      let word = page * 32u + firstTrailingBit(words);
      for (var bits = lists[bin + summaryWords() + word]; bits != 0u; bits &= bits - 1u) {
        sum += lamplight(lobes, surface, loadLight((word * 32u + firstTrailingBit(bits)) * QUADS_OF_LIGHT));
      }
    }
  }
  return sum;
}

fn exposed(light: vec3f) -> vec3f {
  return clamp(light * view.exposure, vec3f(0.0), vec3f(MAX_HALF));
}

fn light(lobes: Lobes, surface: Surface, pixel: vec2u, around: Surroundings) -> vec3f {
  var sum = sunlight(lobes, surface) + ambient(lobes, surface, around) + surface.emissive * (1.0 - lobes.coat);
  if (WITH_LIGHTS) { sum += tileLight(lobes, surface, pixel); }
  return exposed(sum);
}
