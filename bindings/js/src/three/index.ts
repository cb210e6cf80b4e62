// kerf-csg/three: brushes as Object3Ds, and their solid as a Mesh.
export { Brush, type BrushMaterial, type BrushShape } from "./brush.js";
export { KerfMesh, type KerfMeshOptions, type SeveredPart } from "./kerf_mesh.js";
