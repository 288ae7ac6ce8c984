// Shades each pixel once. The passes with users' code come first, and mark the pixels of their `SHADER`. The plain one
// takes the rest, and so also stands in for code that has not compiled.

const IS_SHADED = 1u << 31u;

// See post/develop.wgsl.
fn shadePixel(id: u32, pixel: vec2u) -> vec4f {
  if (id == 0u && view.showsSky != 0u) { return vec4f(exposed(skyAt(pixel)), IS_LIGHT); }
  if (id == 0u) { return view.background; }
  if (WITH_DEBUG) { return vec4f(debugColor(id, pixel), 1.0); }
  var surface: Surface;
  if (isCap(id)) { surface = capSurface(pixel); } else { surface = surfaceAt(id, pixel); }
  if (WITH_OCCLUSION && view.blend == BLEND_SURVEY) { return vec4f(surface.normal, 1.0); }
  if (surface.unlit) { return vec4f(clamp(surface.baseColor, vec3f(0.0), vec3f(MAX_HALF)), 1.0); }
  return vec4f(light(lobesOf(surface, towardsEye(surface.position)), surface, pixel, surroundingsAt(pixel)), IS_LIGHT);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  viewIndex = thread.z;
  let pixel = thread.xy;
  if (any(pixel >= view.size)) { return; }
  var nearest = shownAt(pixel);
  if (isPastFarPlane(nearest.y)) { nearest = vec2u(0u); }
  if (nearest.x == 0u && (view.chunk.x > 0u || SHADER != 0u)) { return; }
  if (SHADER != 0u) {
    if (nearest.x >= IS_SHADED || isCap(nearest.x) || shaderOf(nearest.x) != SHADER) { return; }
    visibility[pixelAt(pixel)] = vec2u(nearest.x | IS_SHADED, nearest.y);
  } else if (view.chunk.x + 1u < view.chunk.y) {
    // The next chunk's ids mean other triangles. It gets the depth alone, and shades only where it draws over that.
    visibility[pixelAt(pixel)] = vec2u(0u, nearest.y);
  } else if (WITH_POST) {
    visibility[pixelAt(pixel)] = nearest;
  }
  if (nearest.x >= IS_SHADED) { return; }
  askFrom(pixel);
  let color = shadePixel(nearest.x, pixel);
  if (WITH_POST && view.hasMarks != 0u) { textureStore(nextMarks, pixel, vec4u(mark)); }
  if (WITH_POST) { textureStore(nextShaded, pixel, color); } else { writePicture(pixel, develop(color, vec3f(0.0)), false); }
}
