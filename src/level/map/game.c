#include "level/map/game.h"

#include "level/document/traits.h"
#include "level/map/scan.h"
#include "text/text.h"

#include <stdio.h>
#include <string.h>

typedef struct clue {
    kerf_game game;
    const char *patterns[16];
} clue;

/* The comments that TrenchBroom opens a file with. It knows some games by name, and of any other
 * the format may tell. */
static const clue headers[] = {
    {KERF_QUAKE, {"Game: Quake", "Game: Hexen%"}},
    {KERF_HALF_LIFE, {"Game: Half%Life%"}},
    {KERF_QUAKE_2, {"Game: Quake 2%", "Game: Quake2%", "Game: Quake II", "Game: Quetoo"}},
    {KERF_QUAKE_3, {"Game: Quake 3%", "Game: Quake3%", "Game: Quake III%", "Game: Neverball"}},
    {KERF_DOOM_3, {"Game: Doom 3%", "Game: Doom3%", "Format: Doom3%"}},
    {KERF_QUAKE_3, {"Format: Quake3%"}},
    {KERF_QUAKE_2, {"Format: Quake2%", "Format: Daikatana"}},
};

/* Keywords, stock textures and classes that only one game has, as kerf_spell_name spells them. The
 * surest come first. */
static const clue words[] = {
    {KERF_DOOM_3, {"/brushDef#"}},
    {KERF_QUAKE_3, {"/brushDef", "/patchDef#"}},
    {KERF_QUAKE_2, {"/e#u#/%", "/func_areaportal", "/weapon_hyperblaster"}},
    {KERF_QUAKE_3,
     {"/common/caulk", "/common/nodraw%", "/common/weapclip", "/common/clusterportal",
      "/base_wall/%", "/base_floor/%", "/base_trim/%", "/gothic_%/%", "/skies/%", "/liquids/%",
      "/system/caulk", "/target_position", "/item_botroam"}},
    {KERF_HALF_LIFE,
     {"/aaatrigger", "/rendermode", "%halflife.wad%", "%zhlt.wad%", "%sdhlt.wad%", "%cstrike.wad%",
      "/ambient_generic", "/multi_manager", "/func_buyzone"}},
};

/* The first of the first `count` clues that fits, or `count`. */
static size_t find_clue(const clue *clues, size_t count, const char *text)
{
    for (size_t row = 0; row < count; row++) {
        for (const char *const *pattern = clues[row].patterns; *pattern; pattern++) {
            if (kerf_text_matches(text, *pattern)) {
                return row;
            }
        }
    }
    return count;
}

static kerf_game game_of_header(const char *text)
{
    size_t best = KERF_COUNT_OF(headers);
    for (text += strspn(text, " \t\n"); strncmp(text, "//", 2) == 0;
         text += strspn(text, " \t\n")) {
        text += strspn(text, "/ \t");
        size_t length = strcspn(text, "\n"), kept = length;
        while (kept > 0 && kerf_scan_is_blank(text[kept - 1])) {
            kept--;
        }
        char comment[64];
        snprintf(comment, sizeof comment, "%.*s", (int)KERF_MIN(kept, sizeof comment - 1), text);
        best = find_clue(headers, best, comment);
        text += length;
    }
    return best < KERF_COUNT_OF(headers) ? headers[best].game : KERF_UNKNOWN_GAME;
}

static kerf_game game_of_words(const char *text)
{
    /* Peeking passes blanks and comments, and writes nothing. */
    kerf_scanner scan = {.at = (char *)text};
    if (kerf_scan_keyword(&scan, "Version")) {
        return KERF_DOOM_3;
    }
    size_t best = KERF_COUNT_OF(words);
    for (char next; best > 0 && (next = kerf_scan_peek(&scan)) != '\0';) {
        if (strncmp(scan.at, "/*", 2) == 0) {
            break; /* it is not closed, and the reader will say so */
        }
        bool is_quoted = next == '"';
        const char *word = scan.at + is_quoted;
        size_t length = strcspn(word, is_quoted ? "\"\n" : " \t\n\"(){}");
        if (length > 1 && !kerf_scan_at_number(&scan)) {
            char spelling[KERF_SPELLING_SIZE];
            kerf_spell_name(word, length, spelling);
            best = find_clue(words, best, spelling);
        }
        scan.at += is_quoted ? 1 + length + (word[length] == '"') : KERF_MAX(length, 1);
    }
    return best < KERF_COUNT_OF(words) ? words[best].game : KERF_UNKNOWN_GAME;
}

kerf_game kerf_map_find_game(const char *text)
{
    kerf_game game = game_of_header(text);
    return game != KERF_UNKNOWN_GAME ? game : game_of_words(text);
}
