#include "formats/hash.h"
#include "runtime/base/memory.h"
#include "runtime/os/os.h"

#define WIN32_LEAN_AND_MEAN
#include <math.h>
#include <process.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

struct cellar_os_monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE condition;
};

struct cellar_os_thread {
    HANDLE thread;
    void (*run)(void *user);
    void *user;
};

double cellar_os_now_s(void) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER ticks_per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_per_second);
    return (double)ticks.QuadPart / (double)ticks_per_second.QuadPart;
}

uint32_t cellar_os_core_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

void *cellar_os_map(size_t bytes) {
    return VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void cellar_os_populate(void *memory, size_t bytes) {
    (void)memory;
    (void)bytes;
}

void cellar_os_unmap(void *memory, size_t bytes) {
    (void)bytes;
    VirtualFree(memory, 0, MEM_RELEASE);
}

cellar_os_monitor *cellar_os_monitor_open(const cellar_allocator *allocator) {
    cellar_os_monitor *monitor = cellar_allocate(allocator, sizeof(*monitor));
    if (monitor != NULL) {
        InitializeSRWLock(&monitor->lock);
        InitializeConditionVariable(&monitor->condition);
    }
    return monitor;
}

void cellar_os_monitor_close(cellar_os_monitor *monitor, const cellar_allocator *allocator) {
    cellar_free(allocator, monitor, sizeof(*monitor));
}

void cellar_os_lock(cellar_os_monitor *monitor) {
    AcquireSRWLockExclusive(&monitor->lock);
}

bool cellar_os_try_lock(cellar_os_monitor *monitor) {
    return TryAcquireSRWLockExclusive(&monitor->lock) != 0;
}

void cellar_os_unlock(cellar_os_monitor *monitor) {
    ReleaseSRWLockExclusive(&monitor->lock);
}

void cellar_os_wait(cellar_os_monitor *monitor) {
    SleepConditionVariableSRW(&monitor->condition, &monitor->lock, INFINITE, 0);
}

void cellar_os_wait_for(cellar_os_monitor *monitor, double seconds) {
    /* Rounded up, or a caller with half a millisecond to wait would spin. */
    const double milliseconds = fmin(fmax(ceil(seconds * 1000), 0), INFINITE - 1);
    SleepConditionVariableSRW(&monitor->condition, &monitor->lock, (DWORD)milliseconds, 0);
}

void cellar_os_wake_all(cellar_os_monitor *monitor) {
    WakeAllConditionVariable(&monitor->condition);
}

static unsigned __stdcall run_thread(void *argument) {
    const cellar_os_thread *thread = argument;
    thread->run(thread->user);
    return 0;
}

cellar_os_thread *cellar_os_thread_start(void (*run)(void *user), void *user,
                                         const cellar_allocator *allocator) {
    cellar_os_thread *thread = cellar_allocate(allocator, sizeof(*thread));
    if (thread == NULL) {
        return NULL;
    }
    thread->run = run;
    thread->user = user;
    thread->thread = (HANDLE)_beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    if (thread->thread == NULL) {
        cellar_free(allocator, thread, sizeof(*thread));
        return NULL;
    }
    return thread;
}

void cellar_os_thread_join(cellar_os_thread *thread, const cellar_allocator *allocator) {
    WaitForSingleObject(thread->thread, INFINITE);
    CloseHandle(thread->thread);
    cellar_free(allocator, thread, sizeof(*thread));
}

/* Only a path that begins with one of these may be longer than 260 characters. */
static const wchar_t LONG_PREFIX[] = L"\\\\?\\";
static const wchar_t LONG_SHARE_PREFIX[] = L"\\\\?\\UNC\\";

enum { PREFIX_ROOM = sizeof(LONG_SHARE_PREFIX) / sizeof(wchar_t) };

typedef struct long_path {
    wchar_t characters[PREFIX_ROOM + CELLAR_MAX_PATH_BYTES];
} long_path;

static const wchar_t *put_before(wchar_t *text, const wchar_t *prefix) {
    const size_t length = wcslen(prefix);
    return wmemcpy(text - length, prefix, length);
}

/* Returns a place in `room`, or NULL with the system's error set. */
static const wchar_t *widen(const char *path, long_path *room) {
    wchar_t wide[CELLAR_MAX_PATH_BYTES];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, ARRAYSIZE(wide))) {
        return NULL;
    }

    /* After a prefix the system takes '/' and ".." literally, so they are resolved first. */
    wchar_t *full = room->characters + PREFIX_ROOM;
    const DWORD length = GetFullPathNameW(wide, CELLAR_MAX_PATH_BYTES, full, NULL);
    if (length == 0 || length >= CELLAR_MAX_PATH_BYTES) {
        SetLastError(ERROR_BAD_PATHNAME);
        return NULL;
    }

    if (wcsncmp(full, L"\\\\", 2) != 0) {
        return put_before(full, LONG_PREFIX);
    }
    const bool has_prefix = (full[2] == L'?' || full[2] == L'.') && full[3] == L'\\';
    return has_prefix ? full : put_before(full + 2, LONG_SHARE_PREFIX);
}

static cellar_result result_of_last_error(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_DELETE_PENDING:
    case ERROR_NO_UNICODE_TRANSLATION:
        return CELLAR_ERROR_NOT_FOUND;
    default:
        return CELLAR_ERROR_IO;
    }
}

static uint64_t join_halves(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static cellar_result open_for(DWORD access, const char *path, cellar_os_file *file,
                              cellar_os_file_facts *facts) {
    long_path room;
    const wchar_t *wide = widen(path, &room);
    if (wide == NULL) {
        return result_of_last_error();
    }

    /* Without FILE_FLAG_OVERLAPPED, the threads that read one file would take turns. */
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    HANDLE handle =
        CreateFileW(wide, access, sharing, NULL, OPEN_EXISTING, FILE_FLAG_OVERLAPPED, NULL);
    if (handle == INVALID_HANDLE_VALUE) {
        return result_of_last_error();
    }

    BY_HANDLE_FILE_INFORMATION found;
    if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &found)) {
        CloseHandle(handle);
        return CELLAR_ERROR_IO;
    }
    /* ReFS and some network drives give two files one index, so the path has a say too. */
    *facts = (cellar_os_file_facts){
        .device = found.dwVolumeSerialNumber ^ cellar_hash_bytes(path, strlen(path)).low,
        .node = join_halves(found.nFileIndexHigh, found.nFileIndexLow),
        .byte_count = join_halves(found.nFileSizeHigh, found.nFileSizeLow),
    };
    *file = (cellar_os_file)handle;
    return CELLAR_OK;
}

cellar_result cellar_os_file_examine(const char *path, cellar_os_file_facts *facts) {
    cellar_os_file file = 0;
    const cellar_result result = open_for(FILE_READ_ATTRIBUTES, path, &file, facts);
    if (result == CELLAR_OK) {
        cellar_os_file_close(file);
    }
    return result;
}

cellar_result cellar_os_file_open(const char *path, cellar_os_file *file,
                                  cellar_os_file_facts *facts) {
    return open_for(GENERIC_READ, path, file, facts);
}

void cellar_os_file_close(cellar_os_file file) {
    CloseHandle((HANDLE)file);
}

bool cellar_os_file_may_idle(void) {
    return false;
}

/* One call takes a 32-bit count. */
enum { MAX_READ_BYTES = 1 << 30 };

static cellar_result read_part(HANDLE file, HANDLE event, uint64_t offset, DWORD byte_count,
                               void *destination, DWORD *got) {
    OVERLAPPED request = {.hEvent = event};
    request.Offset = (DWORD)offset;
    request.OffsetHigh = (DWORD)(offset >> 32);
    const bool has_begun = ReadFile(file, destination, byte_count, NULL, &request) ||
                           GetLastError() == ERROR_IO_PENDING;
    if (!has_begun || !GetOverlappedResult(file, &request, got, TRUE)) {
        return GetLastError() == ERROR_HANDLE_EOF ? CELLAR_ERROR_DAMAGED : CELLAR_ERROR_IO;
    }
    return *got > 0 ? CELLAR_OK : CELLAR_ERROR_DAMAGED;
}

cellar_result cellar_os_file_read(cellar_os_file file, uint64_t offset, uint64_t byte_count,
                                  void *destination) {
    /* The last two offsets mean "at the end" and "where the file stands". */
    if (offset > INT64_MAX) {
        return CELLAR_ERROR_IO;
    }

    /* The file's own signal would not tell this thread's read from another's. */
    HANDLE event = CreateEventW(NULL, TRUE, FALSE, NULL);
    if (event == NULL) {
        return CELLAR_ERROR_IO;
    }

    cellar_result result = CELLAR_OK;
    uint64_t done = 0;
    while (result == CELLAR_OK && done < byte_count) {
        const uint64_t left = byte_count - done;
        const DWORD wanted = left < MAX_READ_BYTES ? (DWORD)left : MAX_READ_BYTES;
        DWORD got = 0;
        result =
            read_part((HANDLE)file, event, offset + done, wanted, (char *)destination + done, &got);
        done += got;
    }
    CloseHandle(event);
    return result;
}

uint64_t cellar_os_process_id(void) {
    return GetCurrentProcessId();
}

bool cellar_os_file_create(const char *path, const void *bytes, size_t size) {
    long_path room;
    const wchar_t *wide = widen(path, &room);
    if (wide == NULL || size > MAXDWORD) {
        return false;
    }
    HANDLE file = CreateFileW(wide, GENERIC_WRITE, 0, NULL, CREATE_NEW, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        return false;
    }
    DWORD written = 0;
    const bool is_whole = WriteFile(file, bytes, (DWORD)size, &written, NULL) && written == size;
    return CloseHandle(file) && is_whole;
}

bool cellar_os_file_rename(const char *from, const char *to) {
    long_path from_room;
    long_path to_room;
    const wchar_t *wide_from = widen(from, &from_room);
    const wchar_t *wide_to = widen(to, &to_room);
    return wide_from != NULL && wide_to != NULL &&
           MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING);
}

bool cellar_os_file_remove(const char *path) {
    long_path room;
    const wchar_t *wide = widen(path, &room);
    return wide != NULL && DeleteFileW(wide);
}

void cellar_os_folder_make(const char *path) {
    long_path room;
    const wchar_t *wide = widen(path, &room);
    if (wide != NULL) {
        CreateDirectoryW(wide, NULL);
    }
}

static void visit_found(const WIN32_FIND_DATAW *found, cellar_os_folder_visitor visit, void *user) {
    const double ticks_per_second = 1e7;
    char name[MAX_PATH];
    if ((found->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ||
        !WideCharToMultiByte(CP_UTF8, 0, found->cFileName, -1, name, sizeof(name), NULL, NULL)) {
        return;
    }
    const FILETIME *written = &found->ftLastWriteTime;
    const uint64_t ticks = join_halves(written->dwHighDateTime, written->dwLowDateTime);
    const cellar_os_folder_entry entry = {name,
                                          join_halves(found->nFileSizeHigh, found->nFileSizeLow),
                                          (double)ticks / ticks_per_second};
    visit(user, &entry);
}

void cellar_os_folder_list(const char *path, cellar_os_folder_visitor visit, void *user) {
    char pattern[CELLAR_MAX_PATH_BYTES];
    const int length = snprintf(pattern, sizeof(pattern), "%s/*", path);
    long_path room;
    const wchar_t *wide = length < CELLAR_MAX_PATH_BYTES ? widen(pattern, &room) : NULL;
    WIN32_FIND_DATAW found;
    HANDLE search = wide != NULL ? FindFirstFileW(wide, &found) : INVALID_HANDLE_VALUE;
    if (search == INVALID_HANDLE_VALUE) {
        return;
    }
    do {
        visit_found(&found, visit, user);
    } while (FindNextFileW(search, &found));
    FindClose(search);
}
