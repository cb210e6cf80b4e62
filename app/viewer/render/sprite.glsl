// The effects layer. It has no depths of its own, and fades where it meets the scene's.
#ifdef VERTEX
uniform mat4 view_projection;
uniform vec3 axes[3];
layout(location = 0) in vec4 place; // and radius
layout(location = 1) in vec4 base_colour;
out vec2 corner;
out vec4 clip, tint;
out float radius;

void main() {
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    radius = place.w;
    tint = base_colour;
    vec3 offset = corner.x * normalize(axes[0]) + corner.y * normalize(axes[1]);
    gl_Position = clip = view_projection * vec4(place.xyz + radius * offset, 1);
}
#else
uniform sampler2D depths;
uniform vec2 planes; // the nearest and the farthest
in vec2 corner;
in vec4 clip, tint;
in float radius;
out vec4 colour;

void main() {
    float stored = texture(depths, clip.xy / clip.w * 0.5 + 0.5).r;
    float behind = planes.x * planes.y / (planes.y - stored * (planes.y - planes.x));
    float body = max(1.0 - dot(corner, corner), 0.0);
    colour = tint * body * body * clamp((behind - clip.w) / radius + 0.8, 0.0, 1.0);
}
#endif
