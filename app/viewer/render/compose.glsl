// The scene with its edges softened, under the effects and their bloom.
#ifndef VERTEX
uniform sampler2D scene, effects, bloom;
uniform vec2 uses; // the effects and bloom
in vec2 at;
out vec4 colour;

// Blurs along an edge, and not across it.
vec3 antialiased() {
    vec2 pixel = 1.0 / vec2(textureSize(scene, 0));
    float a = texture(scene, at + vec2(-0.5, -0.5) * pixel).g, b = texture(scene, at + vec2(0.5, -0.5) * pixel).g;
    float c = texture(scene, at + vec2(-0.5, 0.5) * pixel).g, d = texture(scene, at + vec2(0.5, 0.5) * pixel).g;
    vec2 along = vec2(c + d - a - b, a + c - b - d);
    along *= 0.6 * pixel / (length(along) + 0.03);
    return (texture(scene, at + along).rgb + texture(scene, at - along).rgb) / 2.0;
}

void main() {
    vec4 layer = uses.x * texture(effects, at);
#ifdef POLISH
    colour = vec4(antialiased() * (1.0 - layer.a) + layer.rgb, 1);
    colour.rgb += 0.8 * uses.y * texture(bloom, at).rgb * (1.0 - colour.rgb);
#else
    colour = vec4(texelFetch(scene, ivec2(gl_FragCoord.xy), 0).rgb * (1.0 - layer.a) + layer.rgb, 1);
#endif
}
#endif
