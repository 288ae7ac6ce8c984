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
  if (!hasOneFace(lamp)) {
    let offset = receiver.position - lamp.position;
    let sizes = abs(offset);
    let axis = select(select(2u, 1u, sizes.y > sizes.z), 0u, sizes.x > max(sizes.y, sizes.z));
    face += axis * 2u + u32(offset[axis] < 0.0);
  }
  return litShare(lampShadows, face, lookUp(lampMaps[face], textureDimensions(lampShadows).x, receiver));
}
