// Comes before every other shader.
const vec3 SUN = vec3(-0.33, -0.72, 0.61), HORIZON = vec3(0.75, 0.9, 1.15);

vec3 sky(vec3 sight) {
    vec3 air = mix(HORIZON, vec3(0.08, 0.26, 0.8), sqrt(max(sight.z, 0.0)));
    air = mix(air, vec3(0.3, 0.38, 0.48), sqrt(max(-sight.z, 0.0)));
    return air + vec3(1.5, 1.2, 0.7) / (1.0 + 900.0 * (1.0 - dot(sight, SUN)));
}

vec3 expose(vec3 light) {
    light *= 1.25;
    return sqrt(light * inversesqrt(1.0 + light * light));
}

#ifdef VERTEX
// Of one triangle that covers the screen.
vec2 screen_corner() {
    return vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
}

// The vertex stage of a shader that makes one picture from others.
#ifdef FILTER
out vec2 at;

void main() {
    gl_Position = vec4(screen_corner(), 0, 1);
    at = gl_Position.xy * 0.5 + 0.5;
}
#endif
#endif
