// A line in the world as a strip on the screen. Kinds: 0 the ground, 1 a cutter, 2 the selection,
// 3 an entity's marker.
uniform vec2 screen;
uniform vec4 range; // nearest, farthest, and where cutters and the ground have faded out
const float half_widths[4] = float[](1.1, 1.1, 1.5, 2.4); // in pixels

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
    inside = (float(gl_VertexID & 1) * 2.0 - 1.0) * half_widths[kind];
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
                : kind == 3 ? (depth < solid * 1.02 ? 1.0 : 0.06) * min(2.0 - 2.0 * depth / range.z, 1.0)
                            : (depth < solid * 1.02 ? 1.0 : 0.4);
    // A marker has a dark edge, or a light's would be lost against the wall that it lights.
    vec3 shade = kind == 3 ? tint * (1.0 - smoothstep(0.7, 1.3, abs(inside))) : tint;
    colour = vec4(shade, max(alpha, 0.0) * clamp(half_widths[kind] - abs(inside), 0.0, 1.0));
}
#endif
