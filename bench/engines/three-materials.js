import * as THREE from 'three/webgpu';

export function textureOf(image, colorSpace = THREE.NoColorSpace) {
  if (!image) return null;
  return Object.assign(new THREE.DataTexture(image.data, image.width, image.height), {
    colorSpace,
    wrapS: THREE.RepeatWrapping,
    wrapT: THREE.RepeatWrapping,
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearMipmapLinearFilter,
    generateMipmaps: true,
    anisotropy: 8,
    needsUpdate: true,
  });
}

function parametersOf(source) {
  const metallicRoughness = textureOf(source.metallicRoughnessMap);
  return {
    color: new THREE.Color(...source.color),
    roughness: source.roughness,
    metalness: source.metallic,
    side: source.doubleSided ? THREE.DoubleSide : THREE.FrontSide,
    alphaTest: source.alphaCutoff ?? 0,
    map: textureOf(source.colorMap, THREE.SRGBColorSpace),
    normalMap: textureOf(source.normalMap),
    normalScale: new THREE.Vector2(1, -1),
    roughnessMap: metallicRoughness,
    metalnessMap: metallicRoughness,
  };
}

export const materialOf = (source, flatShading) =>
  new THREE.MeshStandardMaterial({ ...parametersOf(source), flatShading });

export const nodeMaterialOf = (source, nodes) =>
  new THREE.MeshStandardNodeMaterial({ ...parametersOf(source), ...nodes });
