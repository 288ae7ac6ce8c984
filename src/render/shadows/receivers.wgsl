// `receivers` says where shadows are needed. It has the range of the distances in view, then a box for each cascade's
// part of that range, and one around the scene. All grow from zero by `atomicMax`; see sortable.wgsl.

const SCENE_BOX = CASCADES;

fn boxAt(box: u32) -> u32 {
  return 2u + box * 6u;
}
