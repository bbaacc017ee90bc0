/* String operands: terminated, enciphered, or a character to a cell. */
#pragma once

#include "kinds/script/bytecode.h"

typedef struct BkScriptString {
    GString *text;
    GByteArray *tail; /* what follows the text, where that is not the usual end; else empty */
    bool open;        /* its cells stop without the value that should end them */
} BkScriptString;

BkScriptString bk_script_string_new(void);
void bk_script_string_clear(BkScriptString *string);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BkScriptString, bk_script_string_clear)

/* The reader ends where the instruction does, if that is known. */
bool bk_script_string_read(const BkOperandType *type, BkCharset *charset, BkReader *reader,
                           BkScriptString *out);
bool bk_script_string_write(const BkOperandType *type, BkCharset *charset,
                            const BkScriptString *string, GByteArray *out, BkPlace place,
                            BkDiag *diag);

/* Breaks lines that are too wide at spaces, and warns if there are then too many. */
void bk_script_string_wrap(const BkOperandType *type, BkCharset *charset, GString *text,
                           BkPlace place, BkDiag *diag);
/* The limits on new text. `swallowed` more bytes count as part of it. */
bool bk_script_string_check(const BkOperandType *type, BkCharset *charset, const char *text,
                            size_t swallowed, BkPlace place, BkDiag *diag);
/* Appends what a translator needs to know of those limits. */
void bk_script_string_describe(const BkOperandType *type, GString *out);
