/* How one file names another. */
#ifndef KERF_TEXT_RELATIVE_PATH_H
#define KERF_TEXT_RELATIVE_PATH_H

#include "text/text.h"

/* Adds the way from `folder` to `path`, which are both as kerf_file_resolve gives them. The
 * folder may end in a slash. */
void kerf_add_relative_path(kerf_buffer *out, const char *folder, const char *path);

/* The folder that the file is in, or would be in, as `path` spells it. It ends in a dot. */
const char *kerf_folder_of(const char *path, char folder[KERF_PATH_SIZE]);

/* Takes out each "./", and each "../" together with the folder before it, without asking a disk. */
void kerf_simplify_path(char *path);

#endif
