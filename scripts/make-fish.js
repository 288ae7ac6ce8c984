// Writes examples/fish.glb: a spindle with a fin, on a spine of four joints, with two animations.
import { Document, NodeIO } from '@gltf-transform/core';

const [RINGS, SIDES, JOINTS] = [16, 10, 4];
const document = new Document();
const buffer = document.createBuffer();
const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
const floats = (type, values) => accessor(type, Float32Array.from(values.flat()));

const [positions, joints, weights, indices] = [[], [], [], []];
for (let ring = 0; ring <= RINGS; ring++) {
  // From the nose at z = 1 to the fin at z = -1.
  const along = ring / RINGS;
  const body = Math.sin(Math.min(along * 1.2, 1) ** 0.7 * Math.PI) * 0.27 + Math.min(along, 0.03);
  const place = Math.min(along * JOINTS, JOINTS - 1.001);
  for (let side = 0; side < SIDES; side++) {
    const angle = (side / SIDES) * 2 * Math.PI;
    positions.push([
      Math.sin(angle) * body * 0.5,
      Math.cos(angle) * Math.max(body, (along - 0.8) * 1.6),
      1 - 2 * along,
    ]);
    joints.push(Math.floor(place), Math.floor(place) + 1, 0, 0);
    weights.push([1 - (place % 1), place % 1, 0, 0]);
    const [a, b] = [side, (side + 1) % SIDES].map((corner) => ring * SIDES + corner);
    if (ring < RINGS) indices.push(a, b, b + SIDES, a, b + SIDES, a + SIDES);
  }
}
const primitive = document
  .createPrimitive()
  .setAttribute('POSITION', floats('VEC3', positions))
  .setAttribute('JOINTS_0', accessor('VEC4', Uint8Array.from(joints)))
  .setAttribute('WEIGHTS_0', floats('VEC4', weights))
  .setIndices(accessor('SCALAR', Uint16Array.from(indices)))
  .setMaterial(document.createMaterial().setMetallicFactor(0).setRoughnessFactor(0.4).setDoubleSided(true));

const spine = Array.from({ length: JOINTS }, (_, i) =>
  document.createNode().setTranslation([0, 0, i > 0 ? -2 / JOINTS : 1]),
);
const skin = document.createSkin();
for (const [i, joint] of spine.entries()) {
  spine[i - 1]?.addChild(joint);
  skin.addJoint(joint);
}
skin.setInverseBindMatrices(
  floats(
    'MAT4',
    spine.map((_, i) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, (2 * i) / JOINTS - 1, 1]),
  ),
);
const fish = document.createNode('fish').setMesh(document.createMesh().addPrimitive(primitive)).setSkin(skin);
document.createScene().addChild(spine[0]).addChild(fish);

const times = Array.from({ length: 13 }, (_, key) => key / 12);
const input = floats('SCALAR', times);
const sway = (time, joint) => [0, Math.sin(time * 2 * Math.PI - joint) * 0.08 * (joint + 1), 0, 1];
const roll = (time, joint) =>
  joint > 0 ? sway(time, joint) : [0, 0, Math.sin(time * Math.PI), Math.cos(time * Math.PI)];
for (const [name, turn] of Object.entries({ swim: sway, roll })) {
  const animation = document.createAnimation(name);
  for (const [i, joint] of spine.entries()) {
    const keys = times.map((time) => turn(time, i)).map((key) => key.map((value) => value / Math.hypot(...key)));
    const sampler = document.createAnimationSampler().setInput(input).setOutput(floats('VEC4', keys));
    animation
      .addSampler(sampler)
      .addChannel(document.createAnimationChannel().setSampler(sampler).setTargetNode(joint).setTargetPath('rotation'));
  }
}
await new NodeIO().write(new URL('../examples/fish.glb', import.meta.url).pathname, document);
