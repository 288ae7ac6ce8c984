// Where a point was in the last picture: its pixel, and its distance ahead. A w of 0 makes it a direction.
fn inLastPicture(point: vec4f) -> vec3f {
  let clip = view.pastClipFromRelative * point;
  return vec3f(pixelFromNdc(clip.xy / max(clip.w, 1e-20)), select(-clip.z, clip.w, view.perspective == 1.0));
}
