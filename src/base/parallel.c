#include "base/parallel.h"

enum { MAX_JOBS = 256 };

typedef struct Loop {
    const BkWork *work;
    const char *stage;
    BkTask task;
    void *user;
    size_t count;
    BkDiag **messages; /* by index; NULL where a task said nothing */
    GMutex lock;       /* guards the rest */
    size_t next, done;
    bool failed;
} Loop;

uint32_t bk_work_jobs(const BkWork *work) {
    return MIN(work && work->jobs ? work->jobs : g_get_num_processors(), MAX_JOBS);
}

void bk_work_report(const BkWork *work, const char *stage, uint64_t done, uint64_t total) {
    if (work && work->progress && stage)
        work->progress(work->user, stage, done, total);
}

static void *run_tasks(void *user) {
    Loop *loop = user;
    BkDiag *diag = bk_diag_new();
    g_mutex_lock(&loop->lock);
    while (loop->next < loop->count) {
        size_t index = loop->next++;
        g_mutex_unlock(&loop->lock);
        bool ok = loop->task(loop->user, index, diag);
        if (bk_diag_count(diag)) {
            loop->messages[index] = diag;
            diag = bk_diag_new();
        }
        g_mutex_lock(&loop->lock);
        loop->failed |= !ok;
        bk_work_report(loop->work, loop->stage, ++loop->done, loop->count);
    }
    g_mutex_unlock(&loop->lock);
    bk_diag_free(diag);
    return NULL;
}

bool bk_parallel_for(const BkWork *work, const char *stage, size_t count, BkTask task, void *user,
                     BkDiag *diag) {
    Loop loop = {.work = work, .stage = stage, .task = task, .user = user, .count = count};
    loop.messages = g_new0(BkDiag *, count);
    g_mutex_init(&loop.lock);
    GThread *threads[MAX_JOBS];
    size_t started = 0;
    size_t wanted = count > 1 ? MIN(bk_work_jobs(work), count) - 1 : 0;
    while (started < wanted && (threads[started] = g_thread_try_new(NULL, run_tasks, &loop, NULL)))
        started++;
    run_tasks(&loop);
    while (started > 0)
        g_thread_join(threads[--started]);
    for (size_t i = 0; i < count; i++) {
        if (loop.messages[i])
            bk_diag_drain(loop.messages[i], diag);
        bk_diag_free(loop.messages[i]);
    }
    g_free(loop.messages);
    g_mutex_clear(&loop.lock);
    return !loop.failed;
}
