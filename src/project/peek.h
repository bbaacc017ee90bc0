/* Reading a node that another one refers to, as tiles do their palette. Nothing is opened, so
 * this is safe from any thread, and nodes may refer to each other. */
#pragma once

#include "project/node.h"

typedef struct BkPeek {
    BkTree *tree;
    const BkYaml *options; /* may be NULL */
    BkSpan bytes;          /* those of `at`; they live as long as the tree */
    /* What it is a part of; for any other node, itself. */
    const BkYaml *host_options;
    BkSpan host_bytes;
    size_t offset; /* of `bytes` in those */
    bool built;    /* the bytes are those of the last build, as are the ones that it leads to */
} BkPeek;

typedef enum BkPeekResult {
    BK_PEEK_FOUND,
    BK_PEEK_ABSENT, /* described, but its chips are missing or it is for another version */
    BK_PEEK_FAILED, /* reported */
} BkPeekResult;

/* The node's own bytes; it must be loaded. */
BkPeek bk_peek_node(const BkNode *node);
/* The top of the tree, from which to find others. */
BkPeek bk_peek_top(BkTree *tree, bool built);
/* `path` names a part beside `from`, or a file or region and then its parts. `kind` is the name of
 * the kind that it must have, or NULL. `asked` is for messages. */
BkPeekResult bk_peek(const BkPeek *from, const char *path, const char *kind, BkPlace asked,
                     BkPeek *found, BkDiag *diag);
/* The same, when what is absent is an error too. */
bool bk_peek_required(const BkPeek *from, const char *path, const char *kind, BkPlace asked,
                      BkPeek *found, BkDiag *diag);
