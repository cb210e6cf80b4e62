#include "base/raw_output.h"

#ifdef _WIN32

#include "base/file_system.h"

#include <errno.h>
#include <windows.h>

bool kerf_outlet_open(kerf_outlet *outlet, const char *path, bool *is_busy)
{
    HANDLE file;
    int error = kerf_windows_open(path, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE,
                                  CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, &file);
    *outlet = (kerf_outlet){(intptr_t)file, error == 0};
    *is_busy = error == EBUSY;
    return outlet->is_open;
}

bool kerf_outlet_write(const kerf_outlet *outlet, const void *data, size_t size)
{
    DWORD written;
    for (size_t done = 0; done < size; done += written) {
        if (!WriteFile((HANDLE)outlet->handle, (const char *)data + done,
                       (DWORD)KERF_MIN(size - done, 1u << 30), &written, NULL) ||
            written == 0) {
            return false;
        }
    }
    return true;
}

bool kerf_outlet_close(kerf_outlet *outlet)
{
    bool is_whole = !outlet->is_open || CloseHandle((HANDLE)outlet->handle);
    outlet->is_open = false;
    return is_whole;
}

#endif
