#include "files/lock.h"

#include "files/disk.h"

#ifdef G_OS_WIN32
#include <windows.h>

struct BkLock {
    HANDLE mutex;
};

/* A folder cannot be locked there, so a mutex is named after it. */
BkLock *bk_lock_folder(const char *folder) {
    g_autofree char *resolved = bk_path_resolve(folder);
    g_autofree char *name =
        g_strconcat("Global\\bunkai-", bk_span_hash(bk_span_of_text(resolved)).hex, NULL);
    BkLock *lock = g_new(BkLock, 1);
    lock->mutex = CreateMutexA(NULL, FALSE, name);
    if (lock->mutex)
        WaitForSingleObject(lock->mutex, INFINITE);
    return lock;
}

void bk_lock_free(BkLock *lock) {
    if (lock && lock->mutex) {
        ReleaseMutex(lock->mutex);
        CloseHandle(lock->mutex);
    }
    g_free(lock);
}
#else
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

struct BkLock {
    int descriptor;
};

BkLock *bk_lock_folder(const char *folder) {
    BkLock *lock = g_new(BkLock, 1);
    lock->descriptor = g_open(folder, O_RDONLY, 0);
    while (lock->descriptor >= 0 && flock(lock->descriptor, LOCK_EX) != 0 && errno == EINTR)
        continue;
    return lock;
}

void bk_lock_free(BkLock *lock) {
    if (lock && lock->descriptor >= 0)
        g_close(lock->descriptor, NULL);
    g_free(lock);
}
#endif
