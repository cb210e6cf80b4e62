/* A test that passes means something only if each kind of assertion can fail on the target. */
#include "support/support.h"

enum { KINDS = 11 };

static void assert_something_wrong(void **state)
{
    static int kind;
    switch (kind++) {
    case 0: assert_true(kind == 0); break;
    case 1: assert_false(kind); break;
    case 2: assert_null(state); break;
    case 3: assert_non_null(*state); break;
    case 4: assert_ptr_equal(state, *state); break;
    case 5: assert_string_equal("kerf", "kerb"); break;
    case 6: assert_memory_equal("kerf", "kerb", 4); break;
    case 7: assert_int_equal(UINT64_C(1) << 32, 0); break;
    case 8: assert_int_not_equal(kind, 9); break;
    case 9: assert_in_range(kind, 11, 12); break;
    default: assert_near(NAN, 0, 1); break;
    }
}

int main(void)
{
    struct CMUnitTest tests[KINDS];
    for (int i = 0; i < KINDS; i++) {
        tests[i] = (struct CMUnitTest)cmocka_unit_test(assert_something_wrong);
    }
    return cmocka_run_group_tests(tests, NULL, NULL) != KINDS;
}
