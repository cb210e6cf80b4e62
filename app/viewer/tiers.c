/* What each tier of quality allows. */
#include "heap.h"
#include "session.h"

/* Bloom may take this much of a frame. */
#define BLOOM_LIMIT_NS 2000000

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
    uint32_t has_shadows = values[SET_SHADOWS] != 0;
    bool polishes = count_of(played, "polish");
    played->renderer.allowed = (quality){count_of(played, "lamps"),
                                         has_shadows * count_of(played, "shadowed_lamps"),
                                         (int)(has_shadows * count_of(played, "sun_texels")),
                                         (int)(has_shadows * count_of(played, "lamp_texels")),
                                         count_of(played, "pixels"),
                                         kerf_governor_budget(played->governor, "effects_scale"),
                                         polishes,
                                         played->has_bloom && (polishes || values[SET_BLOOM] == 1),
                                         values[SET_SHADOW_CULLING]};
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
