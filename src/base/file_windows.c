/* Files on Windows, through its UTF-16 calls: the others cannot name every file. */
#include "base/file_system.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <wchar.h>
#include <winioctl.h>

/* As on POSIX, an open file can be read, written and removed by others. */
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

int kerf_windows_error(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH: return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT: return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: return EBUSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: return ENOMEM;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER: return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION: return EILSEQ;
    case ERROR_INVALID_NAME: return EINVAL;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_TOO_MANY_OPEN_FILES: return EMFILE;
    default: return EIO;
    }
}

static int error_unless(bool succeeded)
{
    return succeeded ? 0 : kerf_windows_error();
}

static bool widen(const char *path, wchar_t wide[KERF_PATH_SIZE])
{
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, KERF_PATH_SIZE) > 0;
}

static bool narrow(const wchar_t *wide, char path[KERF_PATH_SIZE])
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, KERF_PATH_SIZE, NULL, NULL) > 0;
}

int kerf_windows_open(const char *path, unsigned long access, unsigned long sharing,
                      unsigned long disposition, unsigned long flags, void **handle)
{
    wchar_t wide[KERF_PATH_SIZE];
    *handle = widen(path, wide) ? CreateFileW(wide, access, sharing, NULL, disposition, flags, NULL)
                                : INVALID_HANDLE_VALUE;
    return error_unless(*handle != INVALID_HANDLE_VALUE);
}

/* Opens a file or a folder, only to ask about it. */
static int open_to_ask(const char *path, HANDLE *handle)
{
    return kerf_windows_open(path, FILE_READ_ATTRIBUTES, SHARE_ALL, OPEN_EXISTING,
                             FILE_FLAG_BACKUP_SEMANTICS, handle);
}

/* Takes the handle, even when it fails. */
static int make_stream(HANDLE handle, const char *mode, FILE **file)
{
    int descriptor = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);
    *file = descriptor < 0 ? NULL : _fdopen(descriptor, mode);
    if (descriptor < 0) {
        CloseHandle(handle);
    } else if (!*file) {
        _close(descriptor);
    }
    return *file ? 0 : EMFILE;
}

static HANDLE handle_of(FILE *file)
{
    return (HANDLE)_get_osfhandle(_fileno(file));
}

int kerf_file_open(const char *path, kerf_file_access access, FILE **file)
{
    static const DWORD dispositions[] = {[KERF_FILE_READ] = OPEN_EXISTING,
                                         [KERF_FILE_REWRITE] = TRUNCATE_EXISTING,
                                         [KERF_FILE_CREATE] = CREATE_NEW};
    if (!path) {
        *file = _setmode(_fileno(stdin), _O_BINARY) < 0 ? NULL : stdin;
        return *file ? 0 : EBADF;
    }
    *file = NULL;
    bool reads = access == KERF_FILE_READ;
    HANDLE handle;
    int error = kerf_windows_open(path, reads ? GENERIC_READ : GENERIC_WRITE, SHARE_ALL,
                                  dispositions[access], FILE_ATTRIBUTE_NORMAL, &handle);
    kerf_file_facts facts = {0};
    if (error == EACCES && kerf_file_inspect(path, &facts) == 0 && facts.kind == KERF_FOLDER) {
        return EISDIR;
    }
    return error ? error : make_stream(handle, reads ? "rb" : "wb", file);
}

/* The C library's tmpfile may use the root of the drive, where few users can write. */
int kerf_file_open_temporary(FILE **file)
{
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    *file = NULL;
    if (!GetTempPathW(MAX_PATH + 1, folder) || !GetTempFileNameW(folder, L"krf", 0, path)) {
        return kerf_windows_error();
    }
    HANDLE handle = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, NULL, CREATE_ALWAYS,
                                FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    return handle != INVALID_HANDLE_VALUE ? make_stream(handle, "w+b", file) : kerf_windows_error();
}

int kerf_file_seek(FILE *file, uint64_t offset)
{
    return _fseeki64(file, (int64_t)offset, SEEK_SET) == 0 ? 0 : errno;
}

static uint64_t join(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

static int inspect(HANDLE handle, kerf_file_facts *facts)
{
    BY_HANDLE_FILE_INFORMATION info;
    *facts = (kerf_file_facts){.kind = KERF_PIPE_OR_DEVICE};
    if (GetFileType(handle) != FILE_TYPE_DISK) {
        return 0;
    }
    if (!GetFileInformationByHandle(handle, &info)) {
        return kerf_windows_error();
    }
    *facts = (kerf_file_facts){
        .kind = info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? KERF_FOLDER : KERF_REGULAR_FILE,
        .bytes = join(info.nFileSizeHigh, info.nFileSizeLow),
        .device = info.dwVolumeSerialNumber,
        .number = join(info.nFileIndexHigh, info.nFileIndexLow),
        .changed = join(info.ftLastWriteTime.dwHighDateTime, info.ftLastWriteTime.dwLowDateTime)};
    return 0;
}

int kerf_file_size(FILE *file, uint64_t *bytes)
{
    kerf_file_facts facts;
    int error = inspect(handle_of(file), &facts);
    *bytes = facts.bytes;
    return error;
}

int kerf_file_inspect(const char *path, kerf_file_facts *facts)
{
    HANDLE handle;
    int error = open_to_ask(path, &handle);
    if (!error) {
        error = inspect(handle, facts);
        CloseHandle(handle);
    }
    return error;
}

int kerf_system_sync(FILE *file)
{
    return error_unless(FlushFileBuffers(handle_of(file)));
}

int kerf_file_remove(const char *path)
{
    wchar_t wide[KERF_PATH_SIZE];
    return error_unless(widen(path, wide) && DeleteFileW(wide));
}

int kerf_system_remove_folder(const char *path)
{
    wchar_t wide[KERF_PATH_SIZE];
    return error_unless(widen(path, wide) && RemoveDirectoryW(wide));
}

int kerf_system_rename(const char *from, const char *to)
{
    wchar_t wide_from[KERF_PATH_SIZE], wide_to[KERF_PATH_SIZE];
    return error_unless(
        widen(from, wide_from) && widen(to, wide_to) &&
        MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH));
}

/* REPARSE_DATA_BUFFER as a symbolic link fills it. Only the driver kit's headers declare that. */
typedef struct link_data {
    ULONG tag;
    USHORT length, reserved;
    USHORT substitute_offset, substitute_length, print_offset, print_length; /* bytes, in `names` */
    ULONG flags;
    WCHAR names[MAXIMUM_REPARSE_DATA_BUFFER_SIZE / sizeof(WCHAR)];
} link_data;

int kerf_system_read_link(const char *path, char link_target[KERF_PATH_SIZE])
{
    HANDLE handle;
    int error =
        kerf_windows_open(path, FILE_READ_ATTRIBUTES, SHARE_ALL, OPEN_EXISTING,
                          FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT, &handle);
    if (error) {
        return error;
    }
    link_data link;
    DWORD size;
    bool is_link = DeviceIoControl(handle, FSCTL_GET_REPARSE_POINT, NULL, 0, &link, sizeof link,
                                   &size, NULL) &&
                   link.tag == IO_REPARSE_TAG_SYMLINK;
    CloseHandle(handle);
    if (!is_link) {
        return EINVAL;
    }
    wchar_t *name = link.names + link.substitute_offset / sizeof(WCHAR);
    name[link.substitute_length / sizeof(WCHAR)] = L'\0';
    if (wcsncmp(name, L"\\??\\", 4) == 0) {
        name[1] = L'\\'; /* the kernel's prefix for a path from the root, as programs spell it */
    }
    return error_unless(narrow(name, link_target));
}

bool kerf_system_is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
}

bool kerf_system_is_same_name(const char *a, const char *b)
{
    wchar_t wide_a[KERF_PATH_SIZE], wide_b[KERF_PATH_SIZE];
    return widen(a, wide_a) && widen(b, wide_b) &&
           CompareStringOrdinal(wide_a, -1, wide_b, -1, TRUE) == CSTR_EQUAL;
}

int kerf_system_check_writable(const char *path)
{
    HANDLE handle;
    int error = kerf_windows_open(path, GENERIC_WRITE, SHARE_ALL, OPEN_EXISTING, 0, &handle);
    if (!error) {
        CloseHandle(handle);
    }
    return error;
}

/* Here a new file takes its folder's. */
void kerf_system_copy_permissions(FILE *file, const char *path)
{
    (void)file;
    (void)path;
}

/* A final path starts with \\?\ before a drive, and with \\?\UNC\ before a server. */
static const wchar_t *make_plain(wchar_t *path)
{
    for (wchar_t *at = path; *at; at++) {
        *at = *at == L'\\' ? L'/' : *at;
    }
    if (wcsncmp(path, L"//?/UNC/", 8) == 0) {
        path[6] = L'/';
        return path + 6;
    }
    return wcsncmp(path, L"//?/", 4) == 0 ? path + 4 : path;
}

int kerf_file_resolve(const char *path, char resolved[KERF_PATH_SIZE])
{
    HANDLE handle;
    int error = open_to_ask(path, &handle);
    if (error) {
        return error;
    }
    wchar_t wide[KERF_PATH_SIZE];
    DWORD length = GetFinalPathNameByHandleW(handle, wide, KERF_PATH_SIZE, 0);
    error = length >= KERF_PATH_SIZE
                ? ENAMETOOLONG
                : error_unless(length > 0 && narrow(make_plain(wide), resolved));
    CloseHandle(handle);
    return error;
}

int kerf_system_program_path(char path[KERF_PATH_SIZE])
{
    wchar_t wide[KERF_PATH_SIZE];
    DWORD length = GetModuleFileNameW(NULL, wide, KERF_PATH_SIZE);
    return error_unless(length > 0 && length < KERF_PATH_SIZE && narrow(make_plain(wide), path));
}

int kerf_folder_visit(const char *path, void (*visit)(void *user, const char *name), void *user)
{
    char text[KERF_PATH_SIZE];
    wchar_t pattern[KERF_PATH_SIZE];
    if (!*path || snprintf(text, sizeof text, "%s/*", path) >= KERF_PATH_SIZE) {
        return *path ? ENAMETOOLONG : ENOENT;
    }
    WIN32_FIND_DATAW entry;
    HANDLE search = widen(text, pattern) ? FindFirstFileW(pattern, &entry) : INVALID_HANDLE_VALUE;
    if (search == INVALID_HANDLE_VALUE) {
        return kerf_windows_error();
    }
    do {
        if (narrow(entry.cFileName, text) && strcmp(text, ".") != 0 && strcmp(text, "..") != 0) {
            visit(user, text);
        }
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return 0;
}

/* Only a console that obeys escape sequences counts. */
bool kerf_stderr_is_terminal(void)
{
    DWORD mode;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) &&
           (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

#endif
