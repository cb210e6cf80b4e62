// A shadow view.
#ifdef VERTEX
uniform mat4 view_projection, model;
layout(location = 0) in vec3 position;

void main() {
    gl_Position = view_projection * (model * vec4(position, 1));
}
#else
void main() {}
#endif
