// What culling knows of a paged mesh's pages, and how it asks for them; see scene/paging/geometry-memory.ts.

// A priority rises by this much as the error that the page would remove doubles.
const PRIORITY_PER_OCTAVE = 4.0;
const MAX_PRIORITY = 64.0;

fn isPaged(object: Object) -> bool {
  return WITH_PAGES && loadDirectory(geometryOf(object)).isPaged != 0u;
}

// The page with the clusters that the group at this address replaces.
fn pageBelow(group: u32) -> u32 {
  return loadLink(group + 1u).page;
}

fn isMissing(page: u32) -> bool {
  return atomicLoad(&pages[arrayLength(&pages) / 2u + page]) != 0u;
}

// For a cluster in the cut: its parent asks to keep its page and, if that is too coarse, its source for the next. They
// are judged by their spheres, since a cluster can lack, or turn away, what shows in the finer ones.
fn askForPages(object: Object, cluster: Cluster) {
  for (var side = 0u; side < 2u; side++) {
    let offset = select(cluster.parent, cluster.source, side == 1u);
    if (offset == 0u) { continue; }
    let group = loadGroup(geometryOf(object) + offset);
    let page = pageBelow(geometryOf(object) + offset);
    let allowed = allowedError(object, group);
    if (page == 0u || group.error <= allowed) { continue; }
    let priority = 1u + u32(clamp(log2(group.error / max(allowed, group.error * 1e-9)) * PRIORITY_PER_OCTAVE, 0.0, MAX_PRIORITY));
    if (atomicLoad(&pages[page]) >= priority) { continue; }
    var box = boxOfGroup(object, group);
    box.radius = box.extent.x * greatestScale(object.relativeFromLocal);
    let isSeen = isInFrustum(toClip(box, view.clipFromRelative)) && keptOf(box) != KEEPS_NONE && !isHidden(box);
    if (isSeen || view.culling == 0u || isDeformed(object)) { atomicMax(&pages[page], priority); }
  }
}
