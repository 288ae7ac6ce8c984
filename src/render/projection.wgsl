// Which view of a batch this workgroup draws. `view` in a shader stands for that entry of `views`.
var<private> viewIndex: u32;

fn pixelAt(pixel: vec2u) -> u32 {
  return view.pixelsAt + pixel.y * view.size.x + pixel.x;
}

fn isStage(flag: u32) -> bool {
  return (stage & flag) != 0u;
}

// 0 in the early phase and 1 in the late.
fn phase() -> u32 {
  return stage & STAGE_LATE;
}

// The distances at which an orthographic view's depth is 0 and 1: a little beyond what is in view.
fn farAndNear(range: vec2u) -> vec2f {
  let farthest = bitcast<f32>(range.x);
  let nearest = bitcast<f32>(NEAREST_BITS_FROM - range.y);
  let margin = (farthest - nearest) * 0.01 + farthest * 1e-4 + 1e-20;
  return vec2f(farthest + margin, max(nearest - margin, 0.0));
}

// Gives an orthographic view's z, which is minus the distance, a reversed depth. A perspective view needs no range:
// its z is the near plane's distance, and its far plane is at infinity.
fn fitDepth(z: f32, range: vec2u) -> f32 {
  if (view.perspective == 1.0) { return z; }
  let ends = farAndNear(range);
  return (ends.x + z) / (ends.x - ends.y);
}

// How far ahead of the eye a depth is.
fn distanceAt(depth: f32) -> f32 {
  let ends = farAndNear(depthRanges[viewIndex].xy);
  return select(mix(ends.x, ends.y, depth), view.clipFromRelative[3].z / depth, view.perspective == 1.0);
}

fn pixelFromNdc(ndc: vec2f) -> vec2f {
  return (ndc * vec2f(0.5, -0.5) + 0.5) * vec2f(view.size);
}

const NO_DISTANCE = 0x1p126f;

// Only a host's projection has one.
fn isPastFarPlane(depth: u32) -> bool {
  return view.far < NO_DISTANCE && distanceAt(bitcast<f32>(depth)) > view.far;
}

// The point that is a distance ahead of the eye, on the ray through a place in the picture.
fn pointAt(place: vec2f, distance: f32) -> vec3f {
  let offset = (view.planeFromNdc * vec3f(place / vec2f(view.size) * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 1.0)).xyz;
  return view.forward * distance + offset * select(1.0, distance, view.perspective == 1.0) - view.originFromEye;
}

fn pointOfPixel(pixel: vec2u, distance: f32) -> vec3f {
  return pointAt(vec2f(pixel) + 0.5, distance);
}

fn pixelSizeAt(distance: f32) -> f32 {
  return view.pixelSize * select(1.0, distance, view.perspective == 1.0);
}

fn towardsEye(position: vec3f) -> vec3f {
  return select(-view.forward, -directionOf(position + view.originFromEye), view.perspective == 1.0);
}

// Cells of the world are subtracted as integers, so that distance from its origin costs no precision.
fn relativeCorner(worldCell: vec3i) -> vec3f {
  return vec3f(worldCell - view.eyeCell) * f32(WORLD_CELL_SIZE) - view.eyeOffset;
}
