/* Shared by the files of the `records` kind. */
#pragma once

#include "codec/checksum.h"
#include "files/csv.h"
#include "project/charset_option.h"

typedef enum BkFieldType {
    BK_FIELD_INTEGER,
    BK_FIELD_BCD,
    BK_FIELD_POINTER,
    BK_FIELD_TEXT,
    BK_FIELD_BYTES,
    BK_FIELD_CHECKSUM,
} BkFieldType;

typedef struct BkRecordField {
    const char *name;
    BkPlace place;
    BkFieldType type;
    uint32_t at, size; /* in the record */
    BkEndian endian;
    uint32_t first_bit, bits; /* of integers and pointers */
    bool is_signed, is_hex;
    const BkYaml *values; /* number -> name, or NULL */
    BkPointerFormat pointer;
    BkSpan pad, end;
    BkSum sum;
    BkRange covers;
    bool covers_file; /* else `covers` counts from the record */
} BkRecordField;

typedef struct BkRecordLayout {
    BkArena *arena;
    BkRecordField *fields;
    size_t field_count, count, stride;
    BkCharset *charset; /* NULL without text fields */
} BkRecordLayout;

extern const BkKey bk_record_keys[];

BkRecordLayout *bk_record_layout_new(const BkNode *node, BkDiag *diag);
void bk_record_layout_free(BkRecordLayout *layout);

/* Appends the field of `record` as a CSV cell. Equal cells mean equal values. */
void bk_record_put_cell(const BkRecordLayout *layout, const BkRecordField *field,
                        const uint8_t *record, GString *out);

typedef struct BkRecordCell {
    const BkCsv *csv;
    const BkCsvRow *row;
    size_t column;
} BkRecordCell;

/* Overwrites the field in `record`, which holds the original. */
bool bk_record_store_cell(const BkRecordLayout *layout, const BkRecordField *field,
                          BkRecordCell cell, uint8_t *record, BkDiag *diag);
void bk_record_copy_field(const BkRecordField *field, const uint8_t *from, uint8_t *to);

static inline bool bk_record_is_packed(const BkRecordField *field) {
    return field->type == BK_FIELD_INTEGER || field->type == BK_FIELD_POINTER;
}

static inline uint64_t bk_record_mask(const BkRecordField *field) {
    return ((UINT64_C(1) << field->bits) - 1) << field->first_bit;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkRecordLayout, bk_record_layout_free)
