// Behind everything.
#ifdef VERTEX
uniform vec3 axes[3]; // to the picture's right edge, its top and its centre
out vec3 sight;

void main() {
    gl_Position = vec4(screen_corner(), 0, 1);
    sight = gl_Position.x * axes[0] + gl_Position.y * axes[1] + axes[2];
}
#else
in vec3 sight;
out vec4 colour;

void main() {
    colour = vec4(expose(sky(normalize(sight))), 1);
}
#endif
