// The finest cascade that holds the point decides, and fades into the next towards its edge.
fn sunVisibility(receiver: Receiver) -> f32 {
  let side = textureDimensions(sunShadows).x;
  var left = 1.0;
  var sum = 0.0;
  for (var cascade = 0u; cascade < CASCADES && left > 0.0; cascade++) {
    if (sunMaps[cascade].reach == 0.0) { continue; }
    let lookup = lookUp(sunMaps[cascade], side, receiver);
    let weight = left * saturate((1.0 - 4.0 / f32(side) - lookup.edge) * 12.0);
    if (weight > 0.0) { sum += weight * litShare(sunShadows, cascade, lookup); }
    left -= weight;
  }
  return select(sum / (1.0 - left), 1.0, left == 1.0);
}

fn lampVisibility(lamp: Light, receiver: Receiver) -> f32 {
  var face = lamp.firstFace;
  // A lift of a pixel can be wider than the faces' overlap, so it comes before the choice of one. It stops short of the lamp.
  let lift = min(receiver.slack, distance(receiver.position, lamp.position) * 0.25);
  let lifted = Receiver(receiver.position + receiver.normal * lift, receiver.normal, 0.0);
  if (!hasOneFace(lamp)) {
    let offset = lifted.position - lamp.position;
    let sizes = abs(offset);
    let axis = select(select(2u, 1u, sizes.y > sizes.z), 0u, sizes.x > max(sizes.y, sizes.z));
    face += axis * 2u + u32(offset[axis] < 0.0);
  }
  let side = textureDimensions(lampShadows).x;
  var lookup = lookUp(lampMaps[face], side, lifted);
  // A spot has no other face to turn to.
  lookup.texel = clamp(lookup.texel, vec2f(2.0), vec2f(f32(side) - 2.0));
  return litShare(lampShadows, face, lookup);
}
