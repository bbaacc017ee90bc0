/* Names of a `code` node, for commands that take them in place of addresses. */
#pragma once

#include "project/node.h"

/* False for a node of another kind too. If the node's listing was imported, as by a build, this is
 * the address in the edited program. */
bool bk_code_find_name(const BkNode *node, const char *name, uint32_t *address);
/* Borrowed: the name of an original address, or NULL. */
const char *bk_code_name_at(const BkNode *node, uint32_t address);
