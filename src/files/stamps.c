#include "files/stamps.h"

#include "files/disk.h"
#include "files/stage.h"

#ifdef __linux__
#include <fcntl.h>
#include <linux/magic.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>
#endif

#define STAMPS_FILE "stamps"

/* Reading a smaller file again costs less than waiting for the clock to tick. */
enum { SMALLEST_EXPECTED = 16 << 20 };

/* Only this machine can use stamps, so they are stored as they lie in memory. */
typedef struct Stamp {
    uint64_t device, inode, size, written_ns, changed_ns;
} Stamp;

typedef struct Record {
    Stamp stamp;
    char hash[sizeof(BkHash) - 1];
} Record;

struct BkStamps {
    char *folder;
    BkData *stored;       /* the records, then their own hash; may be NULL */
    GHashTable *known;    /* the set of those records */
    GMutex lock;          /* guards the rest */
    GHashTable *used;     /* a set of owned records */
    GHashTable *expected; /* path -> Record */
};

#ifdef __linux__
static uint64_t nanoseconds(struct timespec time) {
    return (uint64_t)time.tv_sec * 1'000'000'000 + (uint64_t)time.tv_nsec;
}

static bool take_stamp(const char *path, Stamp *stamp) {
    struct stat file;
    /* Whole seconds mean a file system that keeps nothing finer. */
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) || !file.st_ctim.tv_nsec)
        return false;
    *stamp = (Stamp){file.st_dev, file.st_ino, (uint64_t)file.st_size, nanoseconds(file.st_mtim),
                     nanoseconds(file.st_ctim)};
    return true;
}

/* Others lack a time of change, take it from another clock, or miss writes through a mapping. */
static bool dates_every_write(int descriptor) {
    struct statfs system;
    return fstatfs(descriptor, &system) == 0 &&
           (system.f_type == EXT4_SUPER_MAGIC || system.f_type == XFS_SUPER_MAGIC ||
            system.f_type == BTRFS_SUPER_MAGIC);
}

/* A hex editor that has the file mapped can write again without moving its times. A lease is
 * granted only if no one has it open for writing; should it be broken, SIGURG does no harm. */
static bool has_no_writer(int descriptor) {
    return fcntl(descriptor, F_SETSIG, SIGURG) == 0 && fcntl(descriptor, F_SETLEASE, F_RDLCK) == 0;
}

/* Whether any later write must give the file another stamp. */
static bool is_settled(const char *path, const Stamp *stamp) {
    struct timespec now;
    if (clock_gettime(CLOCK_REALTIME_COARSE, &now) != 0 || nanoseconds(now) <= stamp->changed_ns)
        return false;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    bool settled = dates_every_write(descriptor) && has_no_writer(descriptor);
    close(descriptor);
    return settled;
}
#else
/* Windows does not promise to date a write through a mapping. */
static bool take_stamp(const char *, Stamp *) {
    return false;
}

static bool is_settled(const char *, const Stamp *) {
    return false;
}
#endif

static guint hash_stamp(const void *stamp) {
    return g_int64_hash(&((const Stamp *)stamp)->inode);
}

static gboolean same_stamp(const void *a, const void *b) {
    return memcmp(a, b, sizeof(Stamp)) == 0;
}

static void index_records(BkStamps *stamps) {
    BkSpan file = bk_data_span(stamps->stored);
    size_t count = file.size / sizeof(Record), size = count * sizeof(Record);
    BkHash sum = bk_span_hash(bk_span_cut(file, 0, size));
    if (bk_span_equal(bk_span_cut(file, size, file.size - size), bk_span_of_text(sum.hex)))
        for (size_t i = 0; i < count; i++)
            g_hash_table_add(stamps->known, (void *)(file.data + i * sizeof(Record)));
}

BkStamps *bk_stamps_read(const char *folder) {
    g_autofree char *path = g_build_filename(folder, STAMPS_FILE, NULL);
    BkStamps *stamps = g_new(BkStamps, 1);
    *stamps = (BkStamps){
        .folder = g_strdup(folder),
        .stored = bk_disk_read(path, NULL),
        .known = g_hash_table_new(hash_stamp, same_stamp),
        .used = g_hash_table_new_full(hash_stamp, same_stamp, g_free, NULL),
        .expected = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    g_mutex_init(&stamps->lock);
    if (stamps->stored)
        index_records(stamps);
    return stamps;
}

void bk_stamps_free(BkStamps *stamps) {
    if (!stamps)
        return;
    g_hash_table_unref(stamps->known);
    g_hash_table_unref(stamps->used);
    g_hash_table_unref(stamps->expected);
    g_mutex_clear(&stamps->lock);
    bk_data_unref(stamps->stored);
    g_free(stamps->folder);
    g_free(stamps);
}

static Record *new_record(Stamp stamp, const char *hex) {
    Record *record = g_new(Record, 1);
    record->stamp = stamp;
    memcpy(record->hash, hex, sizeof record->hash);
    return record;
}

static void use(BkStamps *stamps, Stamp stamp, const char *hex) {
    g_mutex_lock(&stamps->lock);
    g_hash_table_add(stamps->used, new_record(stamp, hex));
    g_mutex_unlock(&stamps->lock);
}

bool bk_stamps_hash(BkStamps *stamps, const char *path, BkHash *hash, BkDiag *diag) {
    Stamp stamp = {};
    bool stamped = stamps && take_stamp(path, &stamp) && stamp.size >= BK_SMALLEST_STAMPED;
    const Record *known = stamped ? g_hash_table_lookup(stamps->known, &stamp) : NULL;
    if (known) {
        *hash = (BkHash){};
        memcpy(hash->hex, known->hash, sizeof known->hash);
    } else {
        stamped = stamped && is_settled(path, &stamp);
        g_autoptr(BkData) data = bk_disk_read(path, diag);
        if (!data)
            return false;
        *hash = bk_data_hash(data);
    }
    if (stamped)
        use(stamps, stamp, hash->hex);
    return true;
}

void bk_stamps_expect(BkStamps *stamps, const char *path, BkHash hash) {
    g_autofree char *staged = g_strconcat(path, BK_STAGED_SUFFIX, NULL);
    Stamp stamp;
    if (!take_stamp(staged, &stamp) || stamp.size < SMALLEST_EXPECTED)
        return;
    g_mutex_lock(&stamps->lock);
    g_hash_table_insert(stamps->expected, g_strdup(path), new_record(stamp, hash.hex));
    g_mutex_unlock(&stamps->lock);
}

/* Renaming moves the time of change, and nothing else. */
static void use_if_arrived(void *path, void *expected, void *stamps) {
    Record *record = expected;
    Stamp stamp;
    if (!take_stamp(path, &stamp))
        return;
    record->stamp.changed_ns = stamp.changed_ns;
    if (same_stamp(&stamp, &record->stamp) && is_settled(path, &stamp))
        use(stamps, stamp, record->hash);
}

void bk_stamps_write(BkStamps *stamps) {
    enum { TICK_US = 10'000 };
    if (g_hash_table_size(stamps->expected))
        g_usleep(TICK_US);
    g_hash_table_foreach(stamps->expected, use_if_arrived, stamps);
    g_autoptr(GByteArray) records = g_byte_array_new();
    bool has_news = false;
    GHashTableIter used;
    g_hash_table_iter_init(&used, stamps->used);
    for (void *record; g_hash_table_iter_next(&used, &record, NULL);) {
        bk_write_span(records, (BkSpan){record, sizeof(Record)});
        has_news |= !g_hash_table_contains(stamps->known, record);
    }
    if (!has_news)
        return;
    BkHash sum = bk_span_hash((BkSpan){records->data, records->len});
    bk_write_span(records, bk_span_of_text(sum.hex));
    g_autoptr(BkData) data = bk_data_take_array(g_steal_pointer(&records));
    g_autoptr(BkData) everything = bk_data_copy(bk_span_of_text("*\n"));
    g_autoptr(BkStage) stage = bk_stage_new(stamps->folder);
    if (bk_stage_put(stage, ".gitignore", everything, BK_REPRODUCIBLE, NULL) &&
        bk_stage_put(stage, STAMPS_FILE, data, BK_REPRODUCIBLE, NULL))
        bk_stage_commit(stage, NULL);
}
