/* Keeps other bunkai processes out of a folder until freed or the process ends. */
#pragma once

typedef struct BkLock BkLock;

/* Waits its turn. Holds nothing where the file system has no locks. Free it on the same thread. */
BkLock *bk_lock_folder(const char *folder);
void bk_lock_free(BkLock *lock);
