// A line in the world as a strip on the screen. Kinds: 0 the ground, 1 a cutter, 2 the selection.
uniform vec2 screen;
uniform vec4 range; // nearest, farthest, and where cutters and the ground have faded out

#ifdef VERTEX
uniform mat4 view_projection;
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 base_colour;
flat out vec3 tint;
flat out int kind;
noperspective out float inside; // in pixels, from the strip's middle

void main() {
    vec4 a = view_projection * vec4(from, 1), b = view_projection * vec4(to, 1);
    float near = 1.01 * range.x;
    vec4 cut = mix(a, b, (near - a.w) / (b.w - a.w));
    bool is_behind = max(a.w, b.w) < near;
    a = a.w < near ? cut : a;
    b = b.w < near ? cut : b;
    tint = base_colour.rgb;
    kind = int(base_colour.a * 255.0 + 0.5);
    inside = (float(gl_VertexID & 1) * 2.0 - 1.0) * (kind == 2 ? 1.5 : 1.1);
    vec2 along = normalize((b.xy / b.w - a.xy / a.w) * screen + 1e-6);
    gl_Position = gl_VertexID < 2 ? a : b;
    gl_Position.xy += vec2(-along.y, along.x) * inside * 2.0 / screen * gl_Position.w;
    gl_Position = is_behind ? vec4(2, 2, 2, 1) : gl_Position;
}
#else
uniform sampler2D depths;
flat in vec3 tint;
flat in int kind;
noperspective in float inside;
out vec4 colour;

void main() {
    float depth = 1.0 / gl_FragCoord.w;
    float stored = texture(depths, gl_FragCoord.xy / screen).r;
    float solid = range.x * range.y / (range.y - stored * (range.y - range.x));
    float alpha = kind == 0 ? (depth * 1.02 < solid ? 0.55 * (1.0 - depth / range.w) : 0.0)
                : kind == 1 ? (depth < solid * 1.02 ? 0.7 : 0.08) * min(2.0 - 2.0 * depth / range.z, 1.0)
                            : (depth < solid * 1.02 ? 1.0 : 0.4);
    colour = vec4(tint, max(alpha, 0.0) * clamp((kind == 2 ? 1.5 : 1.1) - abs(inside), 0.0, 1.0));
}
#endif
