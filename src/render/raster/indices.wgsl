// An index names a run, by its place in the list, and either a vertex of its cluster or a corner of one of its
// triangles. The first corner of a triangle is its own, since it carries the id. The other two are shared, so that the
// hardware can reuse them.
const IS_INDEXED = 1u << 31u;
const IS_CORNER = 256u;
const INDEX_RUN_SHIFT = 9u;
