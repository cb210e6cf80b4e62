/* Splits a shader file into words and braces. */
#ifndef KERF_LEVEL_SHADERS_WORDS_H
#define KERF_LEVEL_SHADERS_WORDS_H

#include "text/text.h"

typedef struct kerf_shader_words {
    const char *at;
    uint32_t line;
    bool is_doom_3;        /* then parentheses and commas only separate words */
    bool has_open_comment; /* the text ended inside one */

    /* The last that was taken. A longer one is cut short, and then names nothing. */
    char word[KERF_MAX_NAME_BYTES + 1];
    bool is_quoted;
} kerf_shader_words;

/* False: the text has ended. */
bool kerf_shader_take_word(kerf_shader_words *words);

/* Takes a word of the same line, but not a brace. If there is none, `word` is left empty. */
bool kerf_shader_take_argument(kerf_shader_words *words);

/* Whether the last word fits a pattern of kerf_text_matches, and was not in quotes. */
static inline bool kerf_shader_word_is(const kerf_shader_words *words, const char *pattern)
{
    return !words->is_quoted && kerf_text_matches(words->word, pattern);
}

#endif
