// A vertex as users' code sees it, in the mesh's own space.
struct Vertex { position: vec3f, normal: vec3f, uv: vec2f, color: vec4f }
