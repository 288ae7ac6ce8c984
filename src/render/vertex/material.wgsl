fn textureSlotOf(material: u32, slot: u32) -> TextureSlot {
  let record = loadMaterial(material);
  return loadTextureSlot(record.slots + countOneBits(record.textures & ((1u << slot) - 1u)) * QUADS_OF_TEXTURE_SLOT);
}

fn transformUv(slot: TextureSlot, given: Coordinates) -> Coordinates {
  let rows = mat2x3f(slot.u, slot.v);
  let steps = mat2x2f(given.dx, given.dy) * view.sampleWidth;
  return Coordinates(vec3f(given.uv, 1.0) * rows, vec3f(steps[0], 0.0) * rows, vec3f(steps[1], 0.0) * rows);
}
