// WebGPU fixes no sub-pixel precision, so both rasterisers snap their vertices here, to meet without a seam.

const SUBPIXEL_BITS = 8u;
const SUBPIXELS = 1i << SUBPIXEL_BITS;
// How far from the view's centre a vertex is snapped, in subpixels. Differences then fit 22 bits.
const GUARD_BAND = 8000.0 * f32(SUBPIXELS);

// From NDC to subpixels around the view's centre, with y down.
fn subpixelsPerNdc() -> vec2f {
  return vec2f(view.size) * vec2f(0.5, -0.5) * f32(SUBPIXELS);
}

fn isSnappable(clip: vec4f) -> bool {
  return clip.z <= clip.w && all(abs(clip.xy * subpixelsPerNdc()) < vec2f(GUARD_BAND * clip.w));
}

// Whole subpixels from the view's centre, on a grid that the hardware can hold.
fn snap(clip: vec4f) -> vec2f {
  return round(clip.xy * (1.0 / clip.w) * (subpixelsPerNdc() / view.snapStep)) * view.snapStep;
}

// The vertex where both rasterisers put it.
fn snappedClip(clip: vec4f) -> vec4f {
  if (!isSnappable(clip)) { return clip; }
  return vec4f(snap(clip) / subpixelsPerNdc() * clip.w, clip.zw);
}
