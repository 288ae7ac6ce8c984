// What Khronos's extensions add to a surface.

const WITH_FINISH = WITH_SPECULAR || WITH_CLEARCOAT || WITH_SHEEN || WITH_TRANSMISSION || WITH_IRIDESCENCE || WITH_ANISOTROPY;

// The material's factors, times its textures at this pixel. The film is as thick as `iridescenceThickness.y`.
var<private> finish: Physical;

fn startFinish(material: Material) {
  if (!WITH_FINISH) { return; }
  finish = Physical();
  finish.ior = 1.5;
  finish.specular = 1.0;
  finish.specularColor = vec3f(1.0);
  finish.specularGlossiness.w = -1.0;
  if (material.physical != 0u) { finish = loadPhysical(material.physical); }
}

fn applyFinishTexture(slot: u32, texel: vec4f) {
  switch (slot) {
    case SPECULAR_TEXTURE: { finish.specular *= texel.a; }
    case SPECULAR_COLOR_TEXTURE: { finish.specularColor *= texel.rgb; }
    case CLEARCOAT_TEXTURE: { finish.clearcoat *= texel.r; }
    case CLEARCOAT_ROUGHNESS_TEXTURE: { finish.clearcoatRoughness *= texel.g; }
    case SHEEN_COLOR_TEXTURE: { finish.sheenColor *= texel.rgb; }
    case SHEEN_ROUGHNESS_TEXTURE: { finish.sheenRoughness *= texel.a; }
    case TRANSMISSION_TEXTURE: { finish.transmission *= texel.r; }
    case THICKNESS_TEXTURE: { finish.thickness *= texel.g; }
    case IRIDESCENCE_TEXTURE: { finish.iridescence *= texel.r; }
    case IRIDESCENCE_THICKNESS_TEXTURE: { finish.iridescenceThickness.y = mix(finish.iridescenceThickness.x, finish.iridescenceThickness.y, texel.g); }
    case ANISOTROPY_TEXTURE: {
      finish.anisotropy *= texel.b;
      finish.anisotropyRotation += atan2(texel.g - 0.5, texel.r - 0.5 + 1e-9);
    }
    case SPECULAR_GLOSSINESS_TEXTURE: { if (finish.specularGlossiness.w >= 0.0) { finish.specularGlossiness *= texel; } }
    default: {}
  }
}

// A specular-glossiness material is a dielectric that can reflect any colour.
fn applyGlossiness(surface: ptr<function, Surface>) {
  if (!WITH_SPECULAR || finish.specularGlossiness.w < 0.0) { return; }
  (*surface).metallic = 0.0;
  (*surface).roughness = 1.0 - finish.specularGlossiness.w;
  finish.specularColor = finish.specularGlossiness.rgb / reflectanceBetween(1.5, 1.0);
}
