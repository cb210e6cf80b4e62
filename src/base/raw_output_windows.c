#include "base/raw_output.h"

#ifdef _WIN32

#include "base/file_system.h"

#include <errno.h>
#include <windows.h>

int kerf_raw_output_open(kerf_raw_output *output, const char *path)
{
    HANDLE file;
    int error = kerf_windows_open(path, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE,
                                  CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, &file);
    *output = (kerf_raw_output){(intptr_t)file, error == 0};
    return error;
}

int kerf_raw_output_write(const kerf_raw_output *output, const void *data, size_t size)
{
    DWORD written;
    for (size_t done = 0; done < size; done += written) {
        if (!WriteFile((HANDLE)output->handle, (const char *)data + done,
                       (DWORD)KERF_MIN(size - done, 1u << 30), &written, NULL) ||
            written == 0) {
            return kerf_windows_error();
        }
    }
    return 0;
}

int kerf_raw_output_close(kerf_raw_output *output)
{
    int error = output->is_open && !CloseHandle((HANDLE)output->handle) ? kerf_windows_error() : 0;
    output->is_open = false;
    return error;
}

#endif
