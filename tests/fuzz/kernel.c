/* The target that makes a sequence of kernel calls. */
#include "fuzz.h"

#include "csg/calls.h"

/* The first byte picks the number of brushes, and whether some are models. */
bool fuzz_kernel(trial *t)
{
    call_counts counts = {0};
    if (t->size > 0) {
        const call_options options = {1 + t->bytes[0] % (uint32_t)CROWDED_BRUSHES, .most_edits = 64,
                                      .is_wild = true, .has_models = t->bytes[0] >= 144};
        make_calls(t->bytes + 1, t->size - 1, options, &counts);
    }
    return counts.edits > 0;
}
