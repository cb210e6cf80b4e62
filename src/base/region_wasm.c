/* WebAssembly has no addresses without memory, so a region that is retired serves for the next. */
#include "base/region.h"

#ifdef __EMSCRIPTEN__

#include <stdlib.h>
#include <string.h>

bool kerf_region_create(kerf_region *region, size_t size, const char *folder, const char *name)
{
    (void)folder;
    (void)name;
    if (size > region->size) {
        char *larger = malloc(size);
        if (!larger) {
            return false;
        }
        region->retired = larger;
        region->size = size;
    }
    region->bytes = region->retired;
    return true;
}

bool kerf_region_prepare(const kerf_region *region, void *part, size_t size)
{
    (void)region;
    memset(part, 0, size);
    return true;
}

void kerf_region_retire(kerf_region *region)
{
    region->bytes = NULL;
}

#endif
