var<private> isAsking: bool;

// Call before a pixel's textures are sampled.
fn askFrom(pixel: vec2u) {
  isAsking = isAskingAt(pixel);
}

fn askForPage(number: u32) {
  if (isAsking) { writeWant(number); }
}
