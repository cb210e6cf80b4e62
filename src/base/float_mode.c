#include "base/float_mode.h"

/* No setting at run time can undo these, so cmake/flags.cmake turns them off for Kerf's sources. */
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) ||           \
    defined(__ASSOCIATIVE_MATH__) || defined(_M_FP_FAST)
#error "Kerf needs IEEE 754 arithmetic: compile its sources with -fno-fast-math, or /fp:precise"
#endif

#if defined(_M_X64) || (defined(__GNUC__) && defined(__SSE2__) && !defined(__EMSCRIPTEN__))

/* The registers are used directly, since C does not know of flushing to zero, and MinGW's fesetenv
 * does not put back all that its fegetenv saw. */
#include <xmmintrin.h>

enum {
    MXCSR_FLAGS = 0x3F,     /* which exceptions have happened; they decide nothing */
    MXCSR_DEFAULT = 0x1F80, /* all six masked, to nearest, and neither FTZ nor DAZ */
    X87_ROUNDING = 0xC00,
    X87_MASKS = 0x3F
};

/* Kerf's own code uses SSE alone, but the C library's strtod and printf round as x87 does. */
static uint16_t x87_control(void)
{
    uint16_t control = X87_MASKS;
#ifdef __GNUC__
    __asm__ volatile("fnstcw %0" : "=m"(control));
#endif
    return control;
}

/* It first clears the exceptions that have happened, since unmasking one would set it off. */
static void set_x87_control(uint16_t control)
{
#ifdef __GNUC__
    __asm__ volatile("fnclex; fldcw %0" : : "m"(control));
#else
    (void)control;
#endif
}

void kerf_float_mode_enter(kerf_float_mode *host)
{
    host->mxcsr = _mm_getcsr();
    host->x87_control = x87_control();
    uint16_t x87_default = (uint16_t)((host->x87_control & ~X87_ROUNDING) | X87_MASKS);
    host->was_changed =
        (host->mxcsr & ~(uint32_t)MXCSR_FLAGS) != MXCSR_DEFAULT || host->x87_control != x87_default;
    if (host->was_changed) {
        _mm_setcsr(MXCSR_DEFAULT);
        set_x87_control(x87_default);
    }
}

void kerf_float_mode_leave(const kerf_float_mode *host)
{
    if (host->was_changed) {
        set_x87_control(host->x87_control);
        _mm_setcsr(host->mxcsr);
    }
}

#else

#if defined(__wasm__)

/* WebAssembly has no other mode. */
static bool is_default(void)
{
    return true;
}

static void set_default(void)
{
}

#elif defined(__GNUC__) && defined(__aarch64__)

/* In FPCR, zero is the default for rounding, flushing and every trap. */
static bool is_default(void)
{
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control == 0;
}

static void set_default(void)
{
    __asm__ volatile("msr fpcr, xzr");
}

#else

/* C has no way to ask, so every call saves the environment and sets the default. */
static bool is_default(void)
{
    return false;
}

static void set_default(void)
{
    fesetenv(FE_DFL_ENV);
}

#endif

void kerf_float_mode_enter(kerf_float_mode *host)
{
    host->was_changed = !is_default() && fegetenv(&host->environment) == 0;
    if (host->was_changed) {
        set_default();
    }
}

/* This also puts back the host's exception flags, so that none of Kerf's sets off a trap later. */
void kerf_float_mode_leave(const kerf_float_mode *host)
{
    if (host->was_changed) {
        fesetenv(&host->environment);
    }
}

#endif
