/* What each tier of quality allows. */
#include "heap.h"
#include "session.h"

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

static const kerf_tier_budget budgets[] = {{"bodies", MOST_BODIES, NULL},
                                           {"particles", MOST_PARTICLES, NULL},
                                           {"flames", MOST_FLAMES, NULL},
                                           {"effects_scale", 0.75, NULL},
                                           BY_TIER("lamps", 12, 8, 4),
                                           BY_TIER("shadowed_lamps", SHADOWED_LAMPS, 2, 0),
                                           BY_TIER("sun_texels", 2048, 1024, 512),
                                           BY_TIER("lamp_texels", 384, 256, 0),
                                           BY_TIER("pixels", 2560 * 1440, 1920 * 1080, 1280 * 720),
                                           BY_TIER("polish", 1, 1, 0)};

bool tiers_begin(session *played)
{
    kerf_governor_options options = {heap,
                                     played->shown_in->refresh_hz,
                                     .budgets = budgets,
                                     .budget_count = KERF_COUNT_OF(budgets),
                                     .saves =
                                         !played->asked->headless &&
                                         SDL_GetPowerInfo(NULL, NULL) == SDL_POWERSTATE_ON_BATTERY,
                                     .fixed_tier = played->asked->fixed_tier};
    played->has_bloom = played->asked->values[SET_BLOOM] != 0;
    return kerf_succeeded(played->context, kerf_governor_create(&options, &played->governor));
}

static uint32_t count_of(const session *played, const char *budget)
{
    return (uint32_t)lround(kerf_governor_budget(played->governor, budget));
}

void tiers_apply(session *played)
{
    const int *values = played->asked->values;
    const window *shown_in = played->shown_in;
    const kerf_governor *governor = played->governor;
    bool spares = shown_in->is_software && !played->asked->fixed_tier,
         polishes = count_of(played, "polish");
    double texels = !values[SET_SHADOWS] ? 0 : spares ? SOFTWARE_TEXELS : 1;
    played->renderer.allowed = (quality){
        .lamps = count_of(played, "lamps"),
        .shadowed_lamps = values[SET_SHADOWS] ? count_of(played, "shadowed_lamps") : 0,
        .sun_texels = (int)(texels * kerf_governor_budget(governor, "sun_texels")),
        .lamp_texels = (int)(texels * kerf_governor_budget(governor, "lamp_texels")),
        .most_pixels = (spares ? SOFTWARE_PIXELS : 1) * kerf_governor_budget(governor, "pixels"),
        .effects_scale = kerf_governor_budget(governor, "effects_scale"),
        .softens = polishes,
        .blooms = played->has_bloom && (polishes || values[SET_BLOOM] == 1),
        .culls_shadows = values[SET_SHADOW_CULLING],
        .shadows_debris = polishes && !shown_in->is_software};
    played->has_picture = false;
    played->game.particles.limit = count_of(played, "particles");
    played->game.most_flames = count_of(played, "flames");
    debris_limit(played->game.debris, count_of(played, "bodies"));
    double fps = kerf_governor_decision(played->governor).target_fps;
    kerf_clock_set_rate(played->clock, fps, shown_in->swap_waits && fps >= shown_in->refresh_hz);
}

static void run_bloom(void *made)
{
    effects_bloom(made);
    glFinish();
}

/* A fixed tier must give the same picture on a slow day, so it is never probed. */
void tiers_probe_bloom(session *played)
{
    if (played->asked->values[SET_BLOOM] == SETTING_AUTO && !played->asked->fixed_tier) {
        played->has_bloom =
            kerf_probe("bloom", run_bloom, &played->renderer, BLOOM_LIMIT_NS, NULL).is_affordable;
        tiers_apply(played);
    }
}
