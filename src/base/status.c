#include <kerf/base.h>

const char *kerf_status_text(kerf_status status)
{
    switch (status) {
    case KERF_OK: return "no error";
    case KERF_NO_MEMORY: return "out of memory";
    case KERF_BAD_ARGUMENT: return "an argument is not valid";
    case KERF_STALE_ID: return "the id names nothing that exists";
    case KERF_NOT_FINITE: return "a number is NaN or infinite";
    case KERF_OUT_OF_RANGE: return "a coordinate is outside the grid's range";
    case KERF_EMPTY_BRUSH: return "the brush has no volume";
    case KERF_OPEN_BRUSH: return "the brush is open: its planes do not close it within range";
    case KERF_TOO_LARGE: return "a count or size is past the limit";
    case KERF_TOO_DEEP: return "nesting is past the limit";
    case KERF_BAD_FILE: return "the file's contents are not valid";
    case KERF_IO_ERROR: return "a file could not be read or written";
    case KERF_FULL: return "there is no room now";
    case KERF_LATER_VERSION: return "the file needs a later version of Kerf";
    case KERF_BAD_INDEX: return "an index is past the last vertex";
    case KERF_BAD_CONTOUR: return "an outline crosses itself, or a hole is not inside it";
    case KERF_CUT_SHORT: return "the bytes are cut short";
    case KERF_WRONG_GRID: return "the bytes are for a world with another grid";
    case KERF_WRONG_BASELINE: return "the damage was written against another baseline";
    case KERF_UNKNOWN_MODEL: return "the damage places a model that was not given";
    }
    return "unknown status";
}
