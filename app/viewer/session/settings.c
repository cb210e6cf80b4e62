#include "session/settings.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/options.h"
#include "game/scenarios.h"
#include "text/text.h"

#include <kerf/meter.h>

#include <stdio.h>
#include <string.h>

#define COMMAND "kerf play"
#define NOT_GIVEN INT32_MIN

enum { SCENARIO_FRAMES = 600, MIN_SIZE = 16, MAX_SIZE = 8192, MAX_NUMBER = 1 << 30 };

static const struct {
    const char *name;
    int in_window, headless;
} defaults[SETTINGS] = {{"retained", 1, 1},
                        {"visibility", 1, 1},
                        {"streaming", 0, 0},
                        {"hud", 1, 0},
                        {"shadows", 1, 1},
                        {"shadow_culling", 1, 1},
                        {"bloom", SETTING_AUTO, SETTING_AUTO},
                        {"interpolation", 1, 0},
                        {"vsync", 1, 0},
                        {"reuse", 1, 1},
                        {"diagnostics", 0, 0},
                        {"retained_kib", 0, 0},
                        {"pool_kib", 0, 0},
                        {"view_triangles", 0, 0},
                        {"undo_kib", 0, 0}};

static bool read_whole(const char *text, const char *end, int least, int most, int *number)
{
    double value;
    bool is_whole = kerf_parse_number(text, end, &value) == end && value >= least &&
                    value <= most && value == (int)value;
    *number = is_whole ? (int)value : 0;
    return is_whole;
}

/* Returns the mistake, or NULL. */
static const char *apply_setting(settings *args, const char *text)
{
    size_t length = strcspn(text, "=");
    const char *value = text + length + (text[length] != 0);
    for (int i = 0; i < SETTINGS; i++) {
        if (strlen(defaults[i].name) != length || strncmp(defaults[i].name, text, length) != 0) {
            continue;
        }
        if (i >= SET_RETAINED_KIB) {
            return read_whole(value, value + strlen(value), 0, MAX_NUMBER, &args->values[i])
                       ? NULL
                       : "it takes a whole number";
        }
        args->values[i] = strcmp(value, "on") == 0;
        return args->values[i] || strcmp(value, "off") == 0 ? NULL : "it is on or off";
    }
    return "the settings are retained, visibility, streaming, hud, shadows, shadow_culling, bloom, "
           "interpolation, vsync, reuse, diagnostics, retained_kib, pool_kib, view_triangles and "
           "undo_kib";
}

static bool read_size(settings *args)
{
    const char *text = args->texts[TEXT_SIZE] ? args->texts[TEXT_SIZE]
                       : args->headless       ? "640x360"
                                              : "1280x720";
    const char *cross = strchr(text, 'x');
    return cross && read_whole(text, cross, MIN_SIZE, MAX_SIZE, &args->size[0]) &&
           read_whole(cross + 1, text + strlen(text), MIN_SIZE, MAX_SIZE, &args->size[1]);
}

static const char *find_mistake_in_mode(settings *args)
{
    const char *mode = args->texts[TEXT_MODE] ? args->texts[TEXT_MODE] : "view";
    const scenario *kind = scenario_named(args->texts[TEXT_SCENARIO]);
    args->builds = strcmp(mode, "builder") == 0;
    if (!args->builds && strcmp(mode, "view") != 0) {
        return "--mode is view or builder";
    }
    if (args->builds && (args->values[SET_STREAMING] || args->texts[TEXT_RECORD])) {
        return "Builder edits a .map or a scene: it does not stream pages or record a route";
    }
    return !kind || scenario_suits(kind, args->builds) ? NULL
           : args->builds ? "Builder's scenarios are idle, route, drag and browse"
                          : "that scenario needs --mode builder";
}

bool settings_would_replace(const settings *args, const char *path)
{
    const char *screenshot = args->texts[TEXT_SCREENSHOT], *route = args->texts[TEXT_RECORD];
    return path && ((screenshot && kerf_is_same_file(screenshot, path)) ||
                    (route && kerf_is_same_file(route, path)));
}

static const char *find_mistake(settings *args)
{
    char *const *texts = args->texts;
    const char *quality = texts[TEXT_QUALITY] ? texts[TEXT_QUALITY] : "auto";
    args->fixed_tier = strcmp(quality, "auto") == 0 ? NULL : quality;
    if (args->fixed_tier && strcmp(quality, "high") != 0 && strcmp(quality, "balanced") != 0 &&
        strcmp(quality, "low") != 0) {
        return "--quality is auto, high, balanced or low";
    }
    if (texts[TEXT_SCENARIO] &&
        (!scenario_named(texts[TEXT_SCENARIO]) || texts[TEXT_ROUTE] || texts[TEXT_RECORD])) {
        return "--scenario takes no route, and is one of: " SCENARIO_NAMES;
    }
    if (texts[TEXT_SCREENSHOT] && !kerf_text_matches(texts[TEXT_SCREENSHOT], "%.png")) {
        return "a screenshot's name ends in .png";
    }
    if (texts[TEXT_FILM] && !*texts[TEXT_FILM]) {
        return "--film needs a folder";
    }
    if (settings_would_replace(args, args->level) ||
        settings_would_replace(args, texts[TEXT_ROUTE]) ||
        settings_would_replace(args, texts[TEXT_MATERIALS])) {
        return "an output would replace an input";
    }
    if (args->values[SET_POOL_KIB] > 0 && args->values[SET_POOL_KIB] < KERF_PAGE_BYTES / 1024) {
        return "a pool must hold a page, which is 16 KiB";
    }
    return read_size(args) ? find_mistake_in_mode(args)
                           : "--size is WIDTHxHEIGHT, each from 16 to 8192";
}

/* One that was not given becomes 0. False: it is too small. */
static bool settle_count(int *count, int least)
{
    bool is_given = *count != NOT_GIVEN;
    *count = is_given ? *count : 0;
    return !is_given || *count >= least;
}

static int check_and_run(poptContext parser, settings *args, char **changes, settings_runner *run)
{
    args->level = poptGetArg(parser);
    if (!args->level || poptPeekArg(parser)) {
        return console_wrong_usage(COMMAND, "",
                                   "name one LEVEL: a .map, a .json scene, a model or .pages");
    }
    for (int i = 0; i < SETTINGS; i++) {
        args->values[i] = args->headless ? defaults[i].headless : defaults[i].in_window;
    }
    for (char **change = changes; change && *change; change++) {
        const char *mistake = apply_setting(args, *change);
        if (mistake) {
            return console_wrong_usage(COMMAND, *change, mistake);
        }
    }
    args->values[SET_STREAMING] |= kerf_text_matches(args->level, "%.pages");
    if (!settle_count(&args->frames, 1) || !settle_count(&args->cycles, 2)) {
        return console_wrong_usage(COMMAND, "", "--frames needs 1 or more, and --cycles 2 or more");
    }
    const char *played = args->texts[TEXT_SCENARIO];
    bool must_end =
        args->headless || args->cycles || (played && !scenario_hands_over(scenario_named(played)));
    if (args->frames == 0 && must_end && !args->texts[TEXT_ROUTE]) {
        args->frames = SCENARIO_FRAMES;
    }
    const char *mistake = find_mistake(args);
    return mistake ? console_wrong_usage(COMMAND, "", mistake) : run(args);
}

#define TEXT_OPTION(name, place, help, value)                                                      \
    {                                                                                              \
        name, 0, POPT_ARG_STRING, NULL, (place) + 1, help, value                                   \
    }

int settings_parse_and_run(int count, const char **arguments, settings_runner *run)
{
    settings args = {.frames = NOT_GIVEN, .cycles = NOT_GIVEN};
    char **changes = NULL, **folders = NULL;
    int help = 0, status;
    const struct poptOption options[] = {
        TEXT_OPTION("mode", TEXT_MODE, "view or builder", "MODE"),
        {"headless", 0, POPT_ARG_NONE, &args.headless, 0,
         "draw with no window, on a simulated clock", NULL},
        TEXT_OPTION("scenario", TEXT_SCENARIO, SCENARIO_NAMES, "NAME"),
        {"frames", 0, POPT_ARG_INT, &args.frames, 0, "end after this many frames' time", "N"},
        TEXT_OPTION("quality", TEXT_QUALITY, "auto, high, balanced or low", "TIER"),
        {"set", 0, POPT_ARG_ARGV, (void *)&changes, 0, "such as retained=off or hud=on",
         "NAME=VALUE"},
        TEXT_OPTION("size", TEXT_SIZE, "of the picture", "WIDTHxHEIGHT"),
        {"textures", 0, POPT_ARG_ARGV, (void *)&folders, 0,
         "find textures in this folder, .wad or .pk3; it may be repeated", "PATH"},
        TEXT_OPTION("materials", TEXT_MATERIALS,
                    "say which materials are undrawn, liquid, clip, see-through or sky", "FILE"),
        TEXT_OPTION("screenshot", TEXT_SCREENSHOT, "save the last frame", "PNG"),
        TEXT_OPTION("film", TEXT_FILM, "save every other frame here", "DIR"),
        TEXT_OPTION("record-route", TEXT_RECORD, "save the input", "FILE"),
        TEXT_OPTION("route", TEXT_ROUTE, "replay saved input", "FILE"),
        {"cycles", 0, POPT_ARG_INT, &args.cycles, 0,
         "create, play and dispose N times, and fail on a leak", "N"},
        {"json", 0, POPT_ARG_NONE, &args.json, 0, "print the result as one JSON object", NULL},
        {"help", 'h', POPT_ARG_NONE, &help, 0, "show this", NULL},
        POPT_TABLEEND};
    arguments[0] = COMMAND;
    poptContext parser = poptGetContext(NULL, count, arguments, options, 0);
    poptSetOtherOptionHelp(parser, "LEVEL [OPTION...]");
    if (read_options_or_help(COMMAND, parser, args.texts, &help, &status)) {
        args.texts[TEXT_TEXTURES] = folders ? folders[0] : NULL;
        args.all_textures = (const char *const *)folders;
        args.more_textures = folders ? (const char *const *)folders + 1 : NULL;
        status = check_and_run(parser, &args, changes, run);
    }
    release_words(changes);
    args.texts[TEXT_TEXTURES] = NULL; /* it is one of the folders */
    release_words(folders);
    release_options(parser, args.texts, TEXT_OPTIONS);
    return status;
}

void settings_tell_meter(const settings *args)
{
    const char *slash = strrchr(args->level, '/'), *scenario_name = args->texts[TEXT_SCENARIO];
    char text[32];
    kerf_meter_set("level", slash ? slash + 1 : args->level);
    kerf_meter_set("mode", args->builds ? "builder" : "view");
    kerf_meter_set("scenario", scenario_name             ? scenario_name
                               : args->texts[TEXT_ROUTE] ? "replay"
                                                         : "none");
    kerf_meter_set("quality", args->fixed_tier ? args->fixed_tier : "auto");
    snprintf(text, sizeof text, "%dx%d", args->size[0], args->size[1]);
    kerf_meter_set("resolution", text);
    for (int i = 0; i < SETTINGS; i++) {
        int value = args->values[i];
        snprintf(text, sizeof text, "%d", value);
        kerf_meter_set(defaults[i].name, i >= SET_RETAINED_KIB   ? text
                                         : value == SETTING_AUTO ? "auto"
                                         : value                 ? "on"
                                                                 : "off");
    }
}
