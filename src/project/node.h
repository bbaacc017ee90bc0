/* A game is a tree of nodes. Nodes are opened on demand, so a build reads only what was edited. */
#pragma once

#include "base/parallel.h"
#include "files/game.h"
#include "link/link.h"

typedef struct BkKind BkKind;
typedef struct BkNode BkNode;
typedef struct BkTree BkTree;

/* A pointer that `decode` found; the core hands it to the linker. */
typedef struct BkNodeReference {
    BkPointerFormat format;
    BkPointerSite site;
    int64_t target; /* an offset in the node's host */
    BkNode *holder; /* a taken node that holds the pointer, or NULL for the host */
} BkNodeReference;

typedef enum BkNodeStep {
    BK_STEP_WAITING,
    BK_STEP_RUNNING,
    BK_STEP_DONE,
    BK_STEP_FAILED
} BkNodeStep;

struct BkNode {
    BkTree *tree;
    BkNode *parent;
    char *name, *path; /* safe as file names; the path is stable from one unpack to the next */
    char *given_name;  /* as the game, container or profile has it */
    size_t index;      /* among the parent's children */
    const BkKind *kind;
    const BkYaml *options; /* checked against the kind's keys; may be NULL */
    BkGameFile *file;      /* for a file of the game */
    BkData *data;          /* original bytes; for a part, those of `at` */

    /* A part lies in the bytes of its parent, the host. Any other node is its own host. */
    bool is_part;
    BkRange at;        /* offsets in the host */
    BkRanges *extents; /* what it claims of the host: `at`, unless `decode` calls bk_node_claim */
    int64_t load;      /* the address of the host's first byte */

    void *model;
    GPtrArray *children; /* BkNode, owned */
    GPtrArray *taken;    /* BkNode elsewhere whose bytes this one accounts for */
    BkNode *taken_by;
    GArray *references; /* BkNodeReference */
    GPtrArray *notes;   /* BkNote: the profile's, then the user's */
    BkArena *arena;     /* holds the profile's notes; may be NULL */
    BkNodeStep opening;
    const BkNode *twin_of; /* set on the copy that decodes built bytes for checking */

    bool touched;             /* a file or translation differs from what was generated */
    GHashTable *translations; /* id -> BkTranslation, or NULL */
    void *imported;           /* the model from its files, if they were read */
    bool edited;              /* `imported` differs in meaning */
    bool encoded;
    BkData *built; /* of a host; NULL if the same as `data` */
    BkNodeStep building;
    bool broken; /* it could not be imported, encoded or checked */
};

static inline const BkNode *bk_node_host(const BkNode *node) {
    return node->is_part ? node->parent : node;
}

static inline BkNode *bk_node_child(const BkNode *node, size_t index) {
    return node->children->pdata[index];
}

/* The model that a build uses. */
static inline const void *bk_node_current_model(const BkNode *node) {
    return node->imported && (node->edited || node->encoded) ? node->imported : node->model;
}

/* The bytes that it accounts for. */
uint64_t bk_node_size(const BkNode *node);
const BkWork *bk_node_work(const BkNode *node);
/* The first part of `host` that claims that offset, or NULL. */
const BkNode *bk_node_part_at(const BkNode *host, int64_t offset);
/* Borrowed: the file that a BK_KEY_FILE option names. */
BkData *bk_node_profile_file(const BkNode *node, const char *name);

/* For `decode`. */

/* Takes `data`, which may be NULL if the kind has `extract`. The caller may set the child's kind;
 * otherwise the profile's `members` or recognition decide. */
BkNode *bk_node_add_child(BkNode *node, const char *name, BkData *data);
/* Claims offsets of the host. Whatever a part leaves of `at` goes to others. */
void bk_node_claim(BkNode *node, BkRange range);
void bk_node_add_reference(BkNode *node, BkNodeReference reference);
/* Makes another node's bytes part of this one: it gets no files of its own, and `encode` supplies
 * its new bytes. `path` may hold wildcards; it is tried beside the host, then from the top.
 * Returns a node whose `data` is loaded. NULL if there is none, with an error if `required`. */
BkNode *bk_node_take(BkNode *node, const char *path, bool required, BkDiag *diag);
/* The same for a node that the kind found by itself. A twin reads its `built` bytes instead. */
bool bk_node_take_node(BkNode *node, BkNode *other, BkDiag *diag);

/* For the core. */

BkNode *bk_node_new(BkTree *tree, BkNode *parent, const char *name);
void bk_node_free(BkNode *node);
/* Forgets what `decode` made. */
void bk_node_reset(BkNode *node);
/* Whether the node, or one above it, has that path. `node` may be NULL. */
bool bk_node_lies_in(const BkNode *node, const char *path);
/* Whether the node, or one above it, was taken. */
bool bk_node_is_absorbed(const BkNode *node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkNode, bk_node_free)
