/* The catalogue: all translatable strings of a project, in one PO file for each language.
 * An entry's context is "NODE:ID". */
#pragma once

#include "files/po.h"
#include "project/project.h"

/* Owned: translation.po, or translation.LANGUAGE.po. */
char *bk_catalogue_name(const char *language);
bool bk_catalogue_check_language(const char *language, BkDiag *diag);
/* Owned and sorted: the names of the catalogues in the folder. */
GPtrArray *bk_catalogue_find(const char *folder);

/* Adds a node's strings to `po`, untranslated. */
void bk_catalogue_collect(const BkNode *node, BkPo *po);
/* The text of a new catalogue called `name`. */
BkData *bk_catalogue_write(const BkPo *strings, const char *title, const char *name);
/* Owned: `fresh` with the user's translations and comments. `file->base` may be NULL. */
char *bk_catalogue_merge(const BkRevision *file, const char *fresh, BkDiag *diag);

/* Hands the chosen catalogue's translations to their nodes, and marks those as touched. */
bool bk_catalogue_apply(BkProject *project, const char *language, BkDiag *diag);
