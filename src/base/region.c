#define _GNU_SOURCE      /* NOLINT(bugprone-reserved-identifier): for memfd_create */
#define _DARWIN_C_SOURCE /* NOLINT(bugprone-reserved-identifier): for MAP_ANON */

#include "base/region.h"

#if !defined(_WIN32) && !defined(__EMSCRIPTEN__)

#include "base/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef MAP_NORESERVE
#define MAP_NORESERVE 0
#endif

#ifdef __linux__

static int create_file(kerf_region *region, const char *folder, const char *name)
{
    char path[KERF_PATH_SIZE];
    int file = -1;
    /* After exec the process id is the same, and the count starts again. */
    for (int tries = 0; folder && file < 0 && tries < 64; tries++) {
        (void)snprintf(path, sizeof path, "%s/%s-%d-%u", folder, name, getpid(),
                       region->files_named++);
        file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    }
    return file >= 0 ? file : memfd_create(name, MFD_CLOEXEC);
}

#endif

bool kerf_region_create(kerf_region *region, size_t size, const char *folder, const char *name)
{
#ifdef __linux__
    int file = create_file(region, folder, name);
#else
    int file = -1;
    (void)folder;
    (void)name;
#endif
    bool has_size = file < 0 || ftruncate(file, (off_t)size) == 0;
    int sharing = file >= 0 ? MAP_SHARED : MAP_PRIVATE | MAP_ANON;
    void *bytes =
        has_size ? mmap(NULL, size, PROT_READ | PROT_WRITE, sharing, file, 0) : MAP_FAILED;
    region->bytes = bytes == MAP_FAILED ? NULL : bytes;
    region->size = size;
    region->file = file;
    region->has_file = file >= 0;
    if (!region->bytes) {
        kerf_region_retire(region);
    }
    return region->bytes != NULL;
}

bool kerf_region_prepare(const kerf_region *region, void *part, size_t size)
{
#ifdef __linux__
    /* Claiming the space first makes a full disk an error here, and not a signal later. */
    if (region->has_file &&
        posix_fallocate(region->file, (char *)part - region->bytes, (off_t)size) != 0) {
        return false;
    }
#endif
    (void)region;
    memset(part, 0, size);
    return true;
}

void kerf_region_retire(kerf_region *region)
{
    if (region->bytes) {
        (void)mmap(region->bytes, region->size, PROT_READ | PROT_WRITE,
                   MAP_FIXED | MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
    }
    if (region->has_file) {
        close(region->file);
    }
    region->bytes = NULL;
    region->has_file = false;
}

#endif
