"""Small models in each format, for the tests that drive the command."""

import base64
import json
import struct

# A unit cube from the origin. Corner i has x, y and z in its bits 0, 1 and 2.
CORNERS = [(i & 1, i >> 1 & 1, i >> 2) for i in range(8)]
QUADS = [(0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6)]
TRIANGLES = [t for a, b, c, d in QUADS for t in ((a, b, c), (a, c, d))]


def corners(size):
    return [tuple(c * s for c, s in zip(corner, size)) for corner in CORNERS]


def obj(size=(1, 1, 1), quads=QUADS, library=None, material="texture"):
    """With a library, every corner has the texture coordinates (0.25, 0.125)."""
    head = f"mtllib {library}\nusemtl {material}\nvt 0.25 0.125\n" if library else ""
    tail = "/1" if library else ""
    return (head + "".join("v %r %r %r\n" % corner for corner in corners(size))
            + "".join("f " + " ".join(f"{i + 1}{tail}" for i in quad) + "\n" for quad in quads))


def stl(size=(1, 1, 1)):
    """Binary, and every facet's normal is wrong."""
    points = corners(size)
    return bytes(80) + struct.pack("<I", 12) + b"".join(
        struct.pack("<12fH", 0.6, 0.8, 0, *(x for i in t for x in points[i]), 0)
        for t in TRIANGLES)


def text_stl():
    facets = "".join("facet normal 0 0 0\nouter loop\n"
                     + "".join("vertex %d %d %d\n" % CORNERS[i] for i in t)
                     + "endloop\nendfacet\n" for t in TRIANGLES)
    return f"solid cube\n{facets}endsolid cube\n"


def gltf_parts(size, nodes, image, material):
    blobs = [struct.pack("<24f", *(x for corner in corners(size) for x in corner)),
             struct.pack("<16f", *(0.25, 0.125) * 8),
             struct.pack("<36H", *(i for t in TRIANGLES for i in t)),
             *([image + bytes(-len(image) % 4)] if isinstance(image, bytes) else [])]
    primitive = {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2}
    document = {
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": nodes,
        "meshes": [{"primitives": [primitive]}],
        "buffers": [{"byteLength": sum(map(len, blobs))}],
        "bufferViews": [{"buffer": 0, "byteOffset": sum(map(len, blobs[:i])),
                         "byteLength": len(image if i == 3 else blob)}
                        for i, blob in enumerate(blobs)],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3",
             "min": [0, 0, 0], "max": size},
            {"bufferView": 1, "componentType": 5126, "count": 8, "type": "VEC2"},
            {"bufferView": 2, "componentType": 5123, "count": 36, "type": "SCALAR"}]}
    if image or material:
        primitive["material"] = 0
        document["materials"] = [{"name": "texture", "pbrMetallicRoughness": {}, **material}]
    if image:
        document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = {"index": 0}
        document["textures"] = [{"source": 0}]
        document["images"] = [{"bufferView": 3, "mimeType": "image/png"}
                              if isinstance(image, bytes) else {"uri": image}]
    return document, b"".join(blobs)


def glb(size=(1, 1, 1), nodes=({"mesh": 0},), image=None, **material):
    """`image` is the bytes of a PNG to embed, or a URI."""
    document, binary = gltf_parts(size, nodes, image, material)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    return (struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON")
            + text + struct.pack("<I4s", len(binary), b"BIN") + binary)


def gltf(buffer=None, image=None):
    """Its text, and the bytes of the file `buffer`. With no such name they are in the text."""
    document, binary = gltf_parts((1, 1, 1), [{"mesh": 0}], image, {})
    document["buffers"][0]["uri"] = buffer or (
        "data:application/octet-stream;base64," + base64.b64encode(binary).decode())
    return json.dumps(document), binary
