/* What file_portable.c and staged_file.c ask of file_posix.c or file_windows.c, which also do the
 * rest of file.h. */
#ifndef KERF_BASE_FILE_SYSTEM_H
#define KERF_BASE_FILE_SYSTEM_H

#include "base/file.h"

#ifdef _WIN32
#define KERF_FOLDER_ENDS "/\\:"
#else
#define KERF_FOLDER_ENDS "/"
#endif

/* In one step: a reader finds either the old `to` or the new. */
int kerf_system_rename(const char *from, const char *to);

/* Only an empty one. */
int kerf_system_remove_folder(const char *path);

/* The path that a symbolic link holds, as it is written there. Fails for anything else. */
int kerf_system_read_link(const char *path, char link_target[KERF_PATH_SIZE]);

bool kerf_system_is_absolute(const char *path);

/* Whether the system's usual file system takes two resolved paths for one name. */
bool kerf_system_is_same_name(const char *a, const char *b);

int kerf_system_check_writable(const char *path);

/* Where the system can, gives `file` the permissions of the file at `path`, if there is one. */
void kerf_system_copy_permissions(FILE *file, const char *path);

/* Waits until what the system has been given is on the disk. */
int kerf_system_sync(FILE *file);

int kerf_system_program_path(char path[KERF_PATH_SIZE]);

#ifdef _WIN32
/* CreateFileW, for a UTF-8 path. */
int kerf_windows_open(const char *path, unsigned long access, unsigned long sharing,
                      unsigned long disposition, unsigned long flags, void **handle);

/* GetLastError as an errno value, which is never 0. */
int kerf_windows_error(void);
#endif

#endif
