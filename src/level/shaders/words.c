#include "level/shaders/words.h"

#include <string.h>

static bool is_blank(const kerf_shader_words *words, char c)
{
    return (unsigned char)c <= ' ' || (words->is_doom_3 && (c == '(' || c == ')' || c == ','));
}

static void skip_block_comment(kerf_shader_words *words)
{
    const char *end = strstr(words->at + 2, "*/");
    words->has_open_comment = !end;
    for (; *words->at && (!end || words->at < end + 2); words->at++) {
        words->line += end && *words->at == '\n';
    }
}

static void skip_blanks(kerf_shader_words *words, bool stays_on_line)
{
    while (*words->at && !(stays_on_line && *words->at == '\n')) {
        if (strncmp(words->at, "//", 2) == 0) {
            words->at += strcspn(words->at, "\n");
        } else if (strncmp(words->at, "/*", 2) == 0) {
            skip_block_comment(words);
        } else if (is_blank(words, *words->at)) {
            words->line += *words->at++ == '\n';
        } else {
            break;
        }
    }
}

/* Two slashes after a folder's name are a slip in a path, and anywhere else they start a comment.
 */
static size_t measure_word(const kerf_shader_words *words)
{
    const char *at = words->at;
    bool is_in_path = false;
    for (; !is_blank(words, *at) && *at != '{' && *at != '}'; at++) {
        if (!is_in_path && strncmp(at, "//", 2) == 0) {
            break;
        }
        is_in_path = *at == '/' || (is_in_path && *at != '.');
    }
    return at > words->at ? (size_t)(at - words->at) : 1;
}

bool kerf_shader_take_word(kerf_shader_words *words)
{
    skip_blanks(words, false);
    words->word[0] = '\0';
    if (!*words->at) {
        return false;
    }
    words->is_quoted = *words->at == '"';
    words->at += words->is_quoted;
    const size_t length = words->is_quoted ? strcspn(words->at, "\"\n") : measure_word(words);
    const size_t kept = KERF_MIN(length, KERF_MAX_NAME_BYTES);
    memcpy(words->word, words->at, kept);
    words->word[kept] = '\0';
    words->at += length;
    words->at += words->is_quoted && *words->at == '"';
    return true;
}

bool kerf_shader_take_argument(kerf_shader_words *words)
{
    skip_blanks(words, true);
    words->word[0] = '\0';
    return !strchr("\n{}", *words->at) && kerf_shader_take_word(words);
}
