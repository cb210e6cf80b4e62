// Comes before every other shader.
const vec3 SUN = vec3(0.46, -0.60, 0.654), HORIZON = vec3(0.72, 0.8, 0.9);

vec3 sky(vec3 sight) {
    vec3 air = mix(HORIZON, vec3(0.13, 0.32, 0.78), sqrt(max(sight.z, 0.0)));
    air = mix(air, vec3(0.3, 0.38, 0.48), sqrt(max(-sight.z, 0.0)));
    return air + vec3(1.5, 1.2, 0.7) * pow(max(dot(sight, SUN), 0.0), 200.0);
}

vec3 expose(vec3 light) {
    return pow(1.0 - exp(-1.45 * light), vec3(1.0 / 2.2));
}

#ifdef VERTEX
// Of one triangle that covers the screen.
vec2 screen_corner() {
    return vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
}
#endif
