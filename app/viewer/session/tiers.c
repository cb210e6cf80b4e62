/* What each tier of quality allows. */
#include "common/heap.h"
#include "session/session.h"

/* Bloom may take this much of a frame. */
#define BLOOM_LIMIT_NS 2000000

/* A software renderer gets this share of the pixels that the governor allows, and of a shadow's
 * width. */
#define SOFTWARE_PIXELS 0.125
#define SOFTWARE_TEXELS 0.5

#define BY_TIER(name, ...)                                                                         \
    {                                                                                              \
        name, 0, (const double[])                                                                  \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

static const kerf_tier_budget budgets[] = {{"bodies", MAX_BODIES, NULL},
                                           {"particles", MAX_PARTICLES, NULL},
                                           {"flames", MAX_FLAMES, NULL},
                                           {"effects_scale", 0.75, NULL},
                                           BY_TIER("lights", 12, 8, 4),
                                           BY_TIER("shadowed_lights", SHADOWED_LIGHTS, 2, 0),
                                           BY_TIER("sun_texels", 2048, 1024, 512),
                                           BY_TIER("light_texels", 384, 256, 0),
                                           BY_TIER("pixels", 2560 * 1440, 1920 * 1080, 1280 * 720),
                                           BY_TIER("polish", 1, 1, 0)};

bool tiers_begin(session *self)
{
    kerf_governor_options options = {heap,
                                     self->shown_in->refresh_hz,
                                     .budgets = budgets,
                                     .budget_count = KERF_COUNT_OF(budgets),
                                     .saves =
                                         !self->asked->headless &&
                                         SDL_GetPowerInfo(NULL, NULL) == SDL_POWERSTATE_ON_BATTERY,
                                     .fixed_tier = self->asked->fixed_tier};
    self->has_bloom = self->asked->values[SET_BLOOM] != 0;
    return kerf_succeeded(self->context, kerf_governor_create(&options, &self->governor));
}

static uint32_t count_of(const session *self, const char *budget)
{
    return (uint32_t)lround(kerf_governor_budget(self->governor, budget));
}

void tiers_apply(session *self)
{
    const int *values = self->asked->values;
    const window *shown_in = self->shown_in;
    const kerf_governor *governor = self->governor;
    bool is_reduced = shown_in->is_software && !self->asked->fixed_tier,
         polishes = count_of(self, "polish");
    double texels = !values[SET_SHADOWS] ? 0 : is_reduced ? SOFTWARE_TEXELS : 1;
    self->renderer.quality = (render_quality){
        .lights = count_of(self, "lights"),
        .shadowed_lights = values[SET_SHADOWS] ? count_of(self, "shadowed_lights") : 0,
        .sun_texels = (int)(texels * kerf_governor_budget(governor, "sun_texels")),
        .light_texels = (int)(texels * kerf_governor_budget(governor, "light_texels")),
        .most_pixels =
            (is_reduced ? SOFTWARE_PIXELS : 1) * kerf_governor_budget(governor, "pixels"),
        .effects_scale = kerf_governor_budget(governor, "effects_scale"),
        .antialiases = polishes,
        .blooms = self->has_bloom && (polishes || values[SET_BLOOM] == 1),
        .culls_shadows = values[SET_SHADOW_CULLING],
        .shadows_debris = polishes && !shown_in->is_software};
    self->has_picture = false;
    self->game.particles.limit = count_of(self, "particles");
    self->game.most_flames = count_of(self, "flames");
    debris_limit(self->game.debris, count_of(self, "bodies"));
    double fps = kerf_governor_decision(self->governor).target_fps;
    kerf_clock_set_rate(self->clock, fps, shown_in->swap_waits && fps >= shown_in->refresh_hz);
}

static void run_bloom(void *user)
{
    effects_bloom(user);
    glFinish();
}

/* A fixed tier must give the same picture however busy the machine is, so bloom is then not
 * probed. */
void tiers_probe_bloom(session *self)
{
    if (self->asked->values[SET_BLOOM] == SETTING_AUTO && !self->asked->fixed_tier) {
        self->has_bloom =
            kerf_probe("bloom", run_bloom, &self->renderer, BLOOM_LIMIT_NS, NULL).is_affordable;
        tiers_apply(self);
    }
}
