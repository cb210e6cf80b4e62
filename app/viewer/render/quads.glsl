// The HUD, in pixels from the top left.
#ifdef VERTEX
uniform vec2 screen;
layout(location = 0) in vec4 box;
layout(location = 1) in vec4 base_colour;
out vec4 tint;

void main() {
    vec2 at = (box.xy + box.zw * vec2(gl_VertexID & 1, gl_VertexID >> 1)) / screen;
    gl_Position = vec4(2.0 * at.x - 1.0, 1.0 - 2.0 * at.y, 0, 1);
    tint = base_colour;
}
#else
in vec4 tint;
out vec4 colour;

void main() {
    colour = tint;
}
#endif
