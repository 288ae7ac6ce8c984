// The vertex stage samples too, and may not reach code that writes. So pages are noted, and the fragment then asks.

// Two levels of each texture that opacity depends on.
var<private> noted: array<u32, 6>;
var<private> notedCount: u32;

fn askForPage(number: u32) {
  noted[min(notedCount, 5u)] = number;
  notedCount++;
}

// Call after a pixel's textures are sampled.
fn askFrom(pixel: vec2u) {
  if (!isAskingAt(pixel)) { return; }
  for (var i = 0u; i < min(notedCount, 6u); i++) { writeWant(noted[i]); }
}
