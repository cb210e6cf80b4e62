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

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    run_target(target, bytes, size);
    return 0;
}
