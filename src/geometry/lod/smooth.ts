// A dense scan without normals looks smooth, since its facets are tiny. Those of its coarser levels are not, so these
// levels get normals, which then count in the error like any others.
import type { BaseMesh } from '../base-mesh.js';
import { Attribute } from '../layout.js';
import { packOctahedral } from '../quantize.js';
import { faceNormal } from '../triangles.js';
import { placesOf, strideOf, type Vertices, viewVertices } from '../vertices.js';

/** The facets of a smaller mesh are part of its look. */
const MIN_TRIANGLES = 2048;
/** A face is at a crease if the smooth normal of a corner is this many radians from its own. */
const CREASE = 0.5;
/** A machined part has more of its faces, or of its area, at creases. */
const MAX_CREASED_SHARE = 0.1;
/** A face whose shading turns by one radian counts as an error of this share of its width. */
const FACET_WEIGHT = 0.2;

/** The same mesh with smooth normals and `facetErrors`, if it has no normals and is dense and smooth. */
export function smoothed(mesh: BaseMesh): BaseMesh {
  const { vertices, indices } = mesh;
  if (vertices.attributes & Attribute.NORMAL || indices.length < MIN_TRIANGLES * 3) return mesh;
  const places = placesOf(vertices);
  const normals = smoothNormals(mesh, places);
  const facetErrors = measureFacets(mesh, places, normals);
  return facetErrors ? { ...mesh, vertices: withNormals(vertices, places, normals), facetErrors } : mesh;
}

/** For the coarser levels of such a mesh, with the packed normals that are `known` from finer ones, where not 0. */
export function smoothedAgain(mesh: BaseMesh, known: Uint32Array): BaseMesh {
  const places = placesOf(mesh.vertices);
  const vertices = withNormals(mesh.vertices, places, smoothNormals(mesh, places));
  for (let i = 0; i < known.length; i++) if (known[i] !== 0) vertices.words[i * vertices.stride + 3] = known[i];
  return { ...mesh, vertices, facetErrors: new Float32Array(vertices.count) };
}

const face = new Float64Array(3);

/** For each place, the direction of the sum of its faces' normals, weighted by area. */
function smoothNormals({ vertices, indices }: BaseMesh, places: Uint32Array): Float64Array {
  const normals = new Float64Array(vertices.count * 3);
  for (let i = 0; i < indices.length; i += 3) {
    faceNormal(indices, i, vertices.floats, vertices.stride, face);
    for (let corner = i; corner < i + 3; corner++) {
      for (let axis = 0; axis < 3; axis++) normals[places[indices[corner]] * 3 + axis] += face[axis];
    }
  }
  for (let at = 0; at < normals.length; at += 3) {
    const length = Math.sqrt(normals[at] ** 2 + normals[at + 1] ** 2 + normals[at + 2] ** 2) || 1;
    for (let axis = 0; axis < 3; axis++) normals[at + axis] /= length;
  }
  return normals;
}

/** Undefined if the mesh is creased. */
function measureFacets({ vertices, indices }: BaseMesh, places: Uint32Array, normals: Float64Array) {
  const errors = new Float32Array(vertices.count);
  let area = 0;
  let creasedArea = 0;
  let creasedFaces = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const length = faceNormal(indices, i, vertices.floats, vertices.stride, face);
    let widest = 0;
    for (let corner = i; length > 0 && corner < i + 3; corner++) {
      const vertex = indices[corner];
      const at = places[vertex] * 3;
      const cosine = (normals[at] * face[0] + normals[at + 1] * face[1] + normals[at + 2] * face[2]) / length;
      // The chord stands for the angle.
      const turn = Math.sqrt(Math.max(2 - 2 * cosine, 0));
      errors[vertex] = Math.max(errors[vertex], turn * Math.sqrt(length) * FACET_WEIGHT);
      widest = Math.max(widest, turn);
    }
    area += length;
    if (widest < CREASE) continue;
    creasedArea += length;
    creasedFaces++;
  }

  return Math.max(creasedArea / area, (creasedFaces * 3) / indices.length) < MAX_CREASED_SHARE ? errors : undefined;
}

/** The normal is the first column after the position. */
function withNormals({ words, count, stride, attributes }: Vertices, places: Uint32Array, normals: Float64Array) {
  const flags = attributes | Attribute.NORMAL;
  const result = viewVertices(new Uint32Array(count * strideOf(flags)), flags);
  for (let vertex = 0; vertex < count; vertex++) {
    const row = vertex * result.stride;
    for (let i = 0; i < stride; i++) result.words[row + (i < 3 ? i : i + 1)] = words[vertex * stride + i];
    result.words[row + 3] = packOctahedral(normals, places[vertex] * 3);
  }
  return result;
}
