/* Characters that editors and input methods put in place of plain ones. */
#pragma once

#include <glib.h>

/* What it is and what to type instead, as "a curly quote; type a straight one"; or NULL. */
const char *bk_lookalike_advice(gunichar c);
/* Whether it shows as a blank, or not at all, without being a plain space. */
bool bk_is_hidden_character(gunichar c);
