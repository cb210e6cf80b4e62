// Half of bloom's blur, along one axis.
#ifndef VERTEX
uniform sampler2D source;
uniform vec3 stride; // and how much of the source's alpha is to be taken off, which leaves its glow
in vec2 at;
out vec4 colour;

void main() {
    colour = vec4(0);
    for (int i = -3; i <= 3; i++) {
        vec4 tap = texture(source, at + float(i) * stride.xy);
        colour.rgb += max(tap.rgb - stride.z * tap.a, 0.0) * (4.0 - abs(float(i))) / 16.0;
    }
}
#endif
