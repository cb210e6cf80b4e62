#define _GNU_SOURCE      /* NOLINT(bugprone-reserved-identifier): for memfd_create */
#define _DARWIN_C_SOURCE /* NOLINT(bugprone-reserved-identifier): for MAP_ANON */

#include "base/region.h"

#include "base/assert.h"

#if !defined(_WIN32) && !defined(__EMSCRIPTEN__)

#include "base/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef MAP_NORESERVE
#define MAP_NORESERVE 0
#endif

#ifdef __linux__

static int create_file(const char *folder, const char *name)
{
    static _Atomic unsigned files_named;
    char path[KERF_PATH_SIZE];
    int file = -1;
    /* After exec the process id is the same, and the count starts again. */
    for (int tries = 0; folder && file < 0 && tries < 64; tries++) {
        (void)snprintf(path, sizeof path, "%s/%s-%d-%u", folder, name, getpid(), files_named++);
        file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    }
    return file >= 0 ? file : memfd_create(name, MFD_CLOEXEC);
}

#endif

/* The program may have closed every descriptor, and have a file of its own under that number. */
static bool still_has_file(const kerf_region *region)
{
    struct stat facts;
    return region->has_file && fstat(region->file, &facts) == 0 &&
           facts.st_dev == region->file_device && facts.st_ino == region->file_inode;
}

/* Fresh private pages take no memory until they are written. */
static bool map_blank(kerf_region *region, size_t size)
{
    int flags = MAP_PRIVATE | MAP_ANON | MAP_NORESERVE | (region->bytes ? MAP_FIXED : 0);
    void *bytes = mmap(region->bytes, size, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (bytes == MAP_FAILED) {
        return false;
    }
    region->bytes = bytes;
    region->size = size;
    return true;
}

static bool map_file(kerf_region *region, size_t size, int file)
{
    struct stat facts;
    if (ftruncate(file, (off_t)size) != 0 || fstat(file, &facts) != 0 ||
        mmap(region->bytes, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0) ==
            MAP_FAILED) {
        close(file);
        return false;
    }
    *region = (kerf_region){region->bytes, region->size, true, file, facts.st_dev, facts.st_ino};
    return true;
}

bool kerf_region_create(kerf_region *region, size_t size, const char *folder, const char *name)
{
    KERF_ASSERT(!region->bytes || size <= region->size);
    if (!region->bytes && !map_blank(region, size)) {
        return false;
    }
#ifdef __linux__
    int file = create_file(folder, name);
#else
    int file = -1;
    (void)folder;
    (void)name;
#endif
    return file < 0 || map_file(region, size, file);
}

bool kerf_region_prepare(const kerf_region *region, void *part, size_t size)
{
    KERF_ASSERT((char *)part >= region->bytes);
    KERF_ASSERT((size_t)((char *)part - region->bytes) + size <= region->size);
#ifdef __linux__
    /* Claiming the space first makes a full disk an error here, and not a signal later. */
    if (still_has_file(region) &&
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
    (void)map_blank(region, region->size);
    if (still_has_file(region)) {
        close(region->file);
    }
    region->has_file = false;
}

#endif
