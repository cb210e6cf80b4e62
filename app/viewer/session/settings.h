/* What the user asked of `kerf play`. */
#ifndef KERF_VIEWER_SETTINGS_H
#define KERF_VIEWER_SETTINGS_H

#include <kerf/base.h>

typedef enum setting {
    SET_RETAINED,
    SET_VISIBILITY,
    SET_STREAMING,
    SET_HUD,
    SET_SHADOWS,
    SET_SHADOW_CULLING,
    SET_BLOOM,
    SET_INTERPOLATION,
    SET_VSYNC,
    SET_REUSE,
    SET_DIAGNOSTICS,
    SET_RETAINED_KIB,
    SET_POOL_KIB,
    SET_VIEW_TRIANGLES,
    SET_UNDO_KIB,
    SETTINGS
} setting;

enum { SETTING_AUTO = -1 };

typedef enum text_option {
    TEXT_MODE,
    TEXT_SCENARIO,
    TEXT_QUALITY,
    TEXT_SIZE,
    TEXT_SCREENSHOT,
    TEXT_TEXTURES, /* the first folder */
    TEXT_MATERIALS,
    TEXT_ROUTE,
    TEXT_RECORD,
    TEXT_FILM,
    TEXT_OPTIONS
} text_option;

typedef struct settings {
    const char *level;
    char *texts[TEXT_OPTIONS];
    const char *const *more_textures; /* the other folders, and then a NULL. It may be NULL */
    const char *const *all_textures;  /* the same, from the first */
    const char *fixed_tier;           /* NULL: the governor chooses */
    int values[SETTINGS];
    int size[2];
    int frames; /* 0: no limit */
    int headless, cycles, json;
    bool builds; /* at the start */
} settings;

/* Returns the command's status. */
typedef int settings_runner(const settings *args);
int settings_parse_and_run(int count, const char **arguments, settings_runner *run);

/* Whether the screenshot or the recorded route is that file. `path` may be NULL. */
bool settings_would_replace(const settings *args, const char *path);

/* For `kerf compare`, which refuses runs whose settings differ. */
void settings_tell_meter(const settings *args);

#endif
