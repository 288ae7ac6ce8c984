// three.js's chains of passes for ambient occlusion and temporal anti-aliasing. Each returns the pipeline's output.
import { ao } from 'three/addons/tsl/display/GTAONode.js';
import { oitPass } from 'three/addons/tsl/display/OITPassNode.js';
import { traa } from 'three/addons/tsl/display/TRAANode.js';
import { builtinAOContext, mrt, output, pass, rtt, screenUV, texture, vec2, velocity } from 'three/tsl';
import * as THREE from 'three/webgpu';

/**
 * GTAO at half resolution, with normals from depth and about half its default samples. TRAA removes its noise, so it
 * is one pass where SSAONode and its blur are three.
 */
function occlusionOf(depthPass, camera, { width, height }) {
  const node = Object.assign(ao(depthPass.getTextureNode('depth'), null, camera), {
    resolutionScale: 0.5,
    useTemporalFiltering: true,
  });
  node.samples.value = 9;
  node.radius.value = 1;
  node.setSize(width, height);
  return node;
}

const withVelocity = (scenePass) => scenePass.setMRT(mrt({ output, velocity }));

function antialiased(scenePass, color = scenePass.getTextureNode()) {
  return traa(color, scenePass.getTextureNode('depth'), scenePass.getTextureNode('velocity'), scenePass.camera);
}

/** The scene is drawn once, with the last frame's occlusion. That saves a pre-pass, or a pass to apply it. */
function onepass(scene, camera, size) {
  const scenePass = withVelocity(pass(scene, camera));
  const occlusion = occlusionOf(scenePass, camera, size);
  // A plain texture, or the scene would wait for the occlusion that waits for it.
  const last = texture(occlusion.getTextureNode().value, screenUV.sub(velocity.mul(vec2(0.5, -0.5))));
  scenePass.contextNode = builtinAOContext(last.r);
  // The output does not read the occlusion, and three.js draws only the passes that the output names.
  return antialiased(scenePass).add(occlusion.getTextureNode().r.mul(0));
}

/** Depth and velocity first, as three.js documents it. The lit pass keeps that depth, and so shades a pixel once. */
function prepass(scene, camera, size) {
  const first = pass(scene, camera).setMRT(mrt({ output: velocity }));
  first.lighting = Object.assign(new THREE.Lighting(), { enabled: false });
  const scenePass = pass(scene, camera, { depthTexture: first.getTexture('depth'), autoClearDepth: false });
  scenePass.contextNode = builtinAOContext(occlusionOf(first, camera, size).getTextureNode().sample(screenUV).r);
  return traa(scenePass.getTextureNode(), first.getTextureNode('depth'), first.getTextureNode(), camera);
}

/** Ordinary blending. Where all is blended there is no depth, and so no occlusion to compute. */
function blend(scene, camera) {
  return antialiased(withVelocity(pass(scene, camera)));
}

/** Weighted blending, in any order. It writes no velocity, so TRAA does not follow the glass. */
function oit(scene, camera) {
  const scenePass = withVelocity(oitPass(scene, camera));
  return antialiased(scenePass, rtt(scenePass));
}

export const CHAINS = { onepass, prepass, blend, oit };
