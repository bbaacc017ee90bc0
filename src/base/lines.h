/* Splitting text into lines. */
#pragma once

/* The lines without their ends, then NULL. Writable; one g_free frees the list and the lines. */
char **bk_split_lines(const char *text);
