// The level and its debris: a colour, a grid or a texture, under the sky, the sun and lights.
uniform mat4 view_projection, model;

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
out vec3 at, own_at, facing, own_facing;
out vec2 texture_at;

void main() {
    own_at = position;
    own_facing = normal;
    at = (model * vec4(position, 1)).xyz;
    facing = mat3(model) * normal;
    texture_at = uv;
    gl_Position = view_projection * vec4(at, 1);
}
#else
in vec3 at, own_at, facing, own_facing;
in vec2 texture_at;
out vec4 colour;

uniform vec3 eye;
uniform float metre, fog_distance, headlight;
uniform vec4 tint;
uniform vec4 finish; // how much grid, how much glow, whether it has an image, and the alpha below which that has holes
uniform vec2 texture_scale;
uniform sampler2D image;

uniform sampler2DShadow sun_depths, light_depths;
uniform mat4 sun_projection;
uniform vec3 sun; // the size of a texel in the world, the light beyond the map, whether there is one
uniform ivec2 light_counts; // with a shadow, which come first, and in all
uniform vec4 light_places[16];  // and ranges
uniform vec4 light_colours[16]; // and how dark their shadows are
uniform float light_rows[16];

float sunlight(vec3 normal) {
    vec3 mapped = (sun_projection * vec4(at + 1.5 * sun.x * normal, 1)).xyz;
    float edge = smoothstep(0.85, 1.0, max(abs(mapped.x), abs(mapped.y)));
    return sun.z == 0.0 ? sun.y : mix(texture(sun_depths, mapped * 0.5 + 0.5), sun.y, edge);
}

// A light's row of the atlas has a tile for +x, -x, +y, -y, +z and -z, as shadows.c aims them.
float cube_shadow(vec3 away, float range, float row) {
    vec3 size = abs(away);
    float depth = max(size.x, max(size.y, size.z)), nearest = range / 200.0;
    vec3 tile = depth == size.x ? vec3(-away.y * sign(away.x), away.z, away.x < 0.0)
              : depth == size.y ? vec3(away.x * sign(away.y), away.z, 2.0 + float(away.y < 0.0))
                                : vec3(-away.x * sign(away.z), away.y, 4.0 + float(away.z < 0.0));
    vec2 within = tile.xy / (depth * 1.035530) * 0.5 + 0.5; // each tile spans 92 degrees
    float stored = range / (range - nearest) * (1.0 - nearest / depth);
    return texture(light_depths, vec3((within + vec2(tile.z, row)) / vec2(6, 4), stored));
}

float light_strength(int light, vec3 away, vec3 normal) {
    float inverse = inversesqrt(dot(away, away) + 1e-9);
    float near = max(1.0 - 1.0 / (inverse * light_places[light].w), 0.0);
    return near * near * max(0.2 - 0.8 * dot(normal, away) * inverse, 0.0);
}

// Two loops, since a software renderer pays for both sides of a branch.
vec3 point_lights(vec3 normal) {
    vec3 sum = vec3(0);
    for (int i = 0; i < light_counts.x; i++) {
        vec3 away = at - light_places[i].xyz;
        float lit = cube_shadow(away + 0.02 * length(away) * normal, light_places[i].w, light_rows[i]);
        sum += light_strength(i, away, normal) * mix(1.0, lit, light_colours[i].a) * light_colours[i].rgb;
    }
    for (int i = light_counts.x; i < light_counts.y; i++) {
        sum += light_strength(i, at - light_places[i].xyz, normal) * light_colours[i].rgb;
    }
    return sum;
}

// It is laid out in the frame that a piece was cut in, and so moves with it.
float grid(vec3 normal) {
    vec3 size = abs(normal), place = own_at / metre;
    vec2 flat_at = size.z > 0.7 ? place.xy : size.x > size.y + 0.01 ? place.yz : place.xz;
    vec2 pixel = fwidth(flat_at) + 1e-6, gap = abs(fract(flat_at + 0.5) - 0.5);
    vec2 line = (1.0 - smoothstep(0.008 - pixel, 0.008 + pixel, gap)) * (1.0 - smoothstep(0.05, 0.2, pixel));
    float chequer = mod(floor(flat_at.x + 0.002) + floor(flat_at.y + 0.002), 2.0) - 0.5;
    return 0.4 * max(line.x, line.y) + 0.07 * chequer * (1.0 - smoothstep(0.1, 0.4, max(pixel.x, pixel.y)));
}

void main() {
    vec3 normal = normalize(gl_FrontFacing ? facing : -facing), sight = at - eye;
    vec4 base_colour = tint;
#ifdef IMAGES
    base_colour *= mix(vec4(1), texture(image, texture_at * texture_scale), finish.z);
    if (base_colour.a < finish.w) {
        discard;
    }
#endif
    base_colour.rgb *= 1.0 - finish.x * grid(normalize(own_facing));
    float distance = length(sight);
    sight /= distance;
    vec3 light = mix(vec3(0.11, 0.09, 0.075), vec3(0.25, 0.3, 0.4), 0.5 + 0.42 * normal.z + 0.2 * normal.x - 0.12 * normal.y);
    // A light at the eye gives depth to rooms that have no other.
    float carried = 0.1 + headlight * 14.0 * metre / (14.0 * metre + distance);
    light += carried * max(-dot(normal, sight), 0.0) + 0.1 * headlight + finish.y + point_lights(normal);
    light += vec3(1.5, 1.3, 1.02) * max(dot(normal, SUN), 0.0) * sunlight(normal);
    vec3 lit = mix(base_colour.rgb * light, HORIZON * mix(0.25, 1.0, sun.y), distance / (distance + fog_distance));
    colour = vec4(expose(lit), base_colour.a);
}
#endif
