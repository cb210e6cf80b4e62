/* The words of a .map. What a character means depends on where it stands (a texture's name may
 * start with a brace), so the reader asks for the kind of thing that it expects. */
#ifndef KERF_LEVEL_MAP_SCAN_H
#define KERF_LEVEL_MAP_SCAN_H

#include "level/document/materials.h"

typedef struct kerf_scanner {
    kerf_context *context;
    char *at;
    const char *end;
    uint32_t line;
    uint32_t quark_mark; /* 1 or 2 once a //TX1 or //TX2 comment has been passed */
    bool forgives;       /* it takes "nan", "inf" and their kin for numbers, and gives 0 */
    uint32_t forgiven;   /* how many of those it has met */
    char word[KERF_MAX_NAME_BYTES + 1];
} kerf_scanner;

/* Control characters count, for the end-of-file mark that DOS editors leave. */
static inline bool kerf_scan_is_blank(char c)
{
    return c != '\0' && (unsigned char)c <= ' ';
}

/* Passes blanks and comments, and returns the next character: NUL at the end. */
char kerf_scan_peek(kerf_scanner *scanner);

/* Takes `mark` if it is next. */
bool kerf_scan_accept(kerf_scanner *scanner, char mark);

/* Takes `keyword`, in any case, if it is next. */
bool kerf_scan_keyword(kerf_scanner *scanner, const char *keyword);

bool kerf_scan_at_number(kerf_scanner *scanner);

/* Fails with "expected `wanted`", and quotes what is there. */
bool kerf_scan_refuse(kerf_scanner *scanner, const char *wanted);

/* Each of these fails if something else is next. */
bool kerf_scan_expect(kerf_scanner *scanner, char mark);
bool kerf_scan_numbers(kerf_scanner *scanner, double *values, uint32_t count);
bool kerf_scan_list(kerf_scanner *scanner, const char brackets[2], double *values, uint32_t count);

/* Text in quotes. It lasts as long as the file's text. */
bool kerf_scan_quoted(kerf_scanner *scanner, const char **text);

/* A name in quotes, or one that ends at a blank. It lasts until the next name. */
bool kerf_scan_name(kerf_scanner *scanner, const char **name);

#endif
