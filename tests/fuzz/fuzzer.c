/* fuzzer --TARGET [libFuzzer's arguments]. libFuzzer ignores what begins with two dashes. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static fuzz_target *target;

int LLVMFuzzerInitialize(const int *count, char ***arguments)
{
    const char *first = *count > 1 ? (*arguments)[1] : "";
    target = strncmp(first, "--", 2) == 0 ? find_target(first + 2) : NULL;
    if (!target) {
        fprintf(stderr, "usage: %s --TARGET [ARGUMENT...]\n", **arguments);
        exit(2);
    }
    /* Outside a test, cmocka would exit without a word. */
    return setenv("CMOCKA_TEST_ABORT", "1", 1);
}

static bool is_in_number(uint8_t byte)
{
    return (byte >= '0' && byte <= '9') || byte == '-' || byte == '.';
}

/* Returns the new size, or 0 if there is no number or no room. */
static size_t replace_a_number(uint8_t *text, size_t size, size_t room, uint64_t *seed)
{
    static const char *const numbers[] = {
        "0",     "1",      "-1",      "2",        "3",          "4",       "5",     "8",
        "0.5",   "45",     "90",      "0.000125", "1.0000625",  "1e-9",    "1e-40", "1e-320",
        "67108", "-67108", "30000.5", "16777217", "4294967295", "1e12",    "2e15",  "-2e15",
        "9e18",  "3e38",   "1e39",    "1e200",    "1.7e308",    "-1.7e308"};
    size_t start = random_below(seed, (uint32_t)size);
    while (start < size && !is_in_number(text[start])) {
        start++;
    }
    size_t end = start;
    while (start > 0 && is_in_number(text[start - 1])) {
        start--;
    }
    while (end < size && (is_in_number(text[end]) || text[end] == 'e')) {
        end++;
    }
    const char *number = numbers[random_below(seed, KERF_COUNT_OF(numbers))];
    size_t length = strlen(number), new_size = size - (end - start) + length;
    if (end == size || new_size > room) {
        return 0;
    }
    memmove(text + start + length, text + end, size - end);
    for (size_t i = 0; i < length; i++) {
        text[start + i] = (uint8_t)number[i];
    }
    return new_size;
}

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

/* Nearly any change to a text's bytes is a syntax error, so half of the changes are to a number. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned random)
{
    uint64_t seed = random;
    bool keeps_syntax = size > 0 && !memchr(bytes, 0, size) && random_below(&seed, 2);
    size_t new_size = keeps_syntax ? replace_a_number(bytes, size, room, &seed) : 0;
    return new_size > 0 ? new_size : LLVMFuzzerMutate(bytes, size, room);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    run_target(target, bytes, size);
    return 0;
}
