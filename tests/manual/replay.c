/* manual_replay --TARGET FILE: gives one file to a fuzz target, and fails if it is refused. It
 * stands in for the fuzzer, which needs clang, and recovers a journal, for which Builder needs a
 * window. */
#include "base/file.h"
#include "fuzz/fuzz.h"

#include <string.h>

int main(int count, char **arguments)
{
    static const kerf_allocator heap = {0};
    bool has_target = count == 3 && strncmp(arguments[1], "--", 2) == 0;
    fuzz_target *target = has_target ? find_target(arguments[1] + 2) : NULL;
    kerf_bytes bytes = {0};
    bool is_accepted = target &&
                       kerf_file_read(&heap, arguments[2], KERF_MAX_FILE_BYTES, &bytes) == 0 &&
                       run_target(target, bytes.items, bytes.count);
    KERF_RELEASE(&heap, &bytes);
    return !is_accepted;
}
