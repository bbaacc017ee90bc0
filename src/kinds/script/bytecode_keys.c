/* The keys of a bytecode. */
#include "kinds/script/bytecode.h"

const char *const bk_operand_classes[] = {"integer", "float",     "jump",  "entry", "string",
                                          "list",    "condition", "depth", NULL};
const char *const bk_block_roles[] = {"opens", "continues", "closes", NULL};

static const BkKey cipher_keys[] = {
    {"key", BK_KEY_NUMBER, BK_REQUIRED, "XORed with the first byte"},
    {"step", BK_KEY_NUMBER, 0, "added to the key after each byte"},
    {"growth", BK_KEY_NUMBER, 0, "added to the step after that"},
    {},
};

static const BkKey type_keys[] = {
    {"is", BK_KEY_CHOICE, 0, "what it is; an integer by default", .choices = bk_operand_classes},
    {"size", BK_KEY_NUMBER, 0, "bytes in its number, or in the value that ends it; 2 by default",
     .limits = {1, 4}},
    {"signed", BK_KEY_FLAG, 0, "integer: shown as negative if its top bit is set"},
    {"hex", BK_KEY_FLAG, 0, "integer: shown in hex"},
    {"variables", BK_KEY_RANGE, BK_NAMED,
     "integer: the values that stand for each bank of variables"},
    {"step", BK_KEY_NUMBER, 0, "integer: from one variable's value to the next",
     .limits = {1, 65536}},
    {"written", BK_KEY_FLAG, 0, "integer: the instruction writes to this variable"},
    {"format", BK_KEY_MAP, 0, "jump: as for text pointers, within the script",
     .keys = bk_pointer_keys},
    {"undefined", BK_KEY_RANGE, 0, "entry: numbers that need not be in the table"},
    {"of", BK_KEY_TEXT, 0, "list: the types of one item; condition: those of the two sides"},
    {"count", BK_KEY_TEXT, 0, "list: the type of a count that comes first"},
    {"until", BK_KEY_NUMBER, 0, "list, condition, string: the value that ends it"},
    {"max", BK_KEY_NUMBER, 0, "list: items, string: bytes that the game can take"},
    {"tests", BK_KEY_NUMBER, BK_NAMED,
     "condition: the code of each of `==` `!=` `<` `>` `<=` `>=`"},
    {"all", BK_KEY_NUMBER, 0, "condition: the value that comes first if every test must hold"},
    {"any", BK_KEY_NUMBER, 0, "condition: likewise, if one must"},
    {"block", BK_KEY_TEXT, 0, "depth: the sort of block; each sort is counted apart, from 1"},
    {"role", BK_KEY_CHOICE, 0, "depth: what the instruction does to the block",
     .choices = bk_block_roles},
    {"end", BK_KEY_HEX, 0, "string: its terminator"},
    {"align", BK_KEY_NUMBER, 0, "string: zeros then fill it to a multiple of this",
     .limits = {1, 16}},
    {"rest", BK_KEY_FLAG, 0, "string: it takes the rest of an instruction that has a length"},
    {"cells", BK_KEY_FLAG, 0, "string: each character fills `size` bytes, up to `until`"},
    {"stops", BK_KEY_RANGE, 0, "string: values that end the cells even without `until`"},
    {"cipher", BK_KEY_MAP, 0, "string: a rolling XOR, over the padding too", .keys = cipher_keys},
    {"translate", BK_KEY_FLAG, 0, "string: offer it in the catalogue"},
    {"forbid", BK_KEY_RANGE, BK_MANY, "string: character codes that the game cannot draw"},
    {"width", BK_KEY_NUMBER, 0, "string: bytes that fill a line, at which the game breaks it",
     .limits = {2, 4096}},
    {"lines", BK_KEY_NUMBER, 0, "string: lines in the window"},
    {},
};

static const BkKey table_keys[] = {
    {"file", BK_KEY_TEXT, 0, "the file that is the table; otherwise it follows the header"},
    {"count", BK_KEY_TEXT, 0, "the type of the count that comes first, if there is one"},
    {"format", BK_KEY_MAP, 0, "an entry's pointer, from the start of the script",
     .keys = bk_pointer_keys},
    {"extra", BK_KEY_TEXT, 0, "the types of integers that follow each pointer"},
    {"lands", BK_KEY_NUMBER, 0, "bytes from where an entry points to where execution goes on"},
    {"follows", BK_KEY_TEXT, 0, "the instruction that an entry points at"},
    {"prefix", BK_KEY_TEXT, 0, "what entries are called until they are named; `script` by default"},
    {},
};

static const BkKey speaker_keys[] = {
    {"opcode", BK_KEY_TEXT, BK_REQUIRED, "the instruction that loads a portrait"},
    {"starts", BK_KEY_TEXT, 0, "how the names of portraits start"},
    {},
};

const BkKey bk_bytecode_keys[] = {
    {"like", BK_KEY_TEXT, 0, "another bytecode, which this one changes"},
    {"endian", BK_KEY_CHOICE, 0, "byte order; little by default", .choices = bk_endian_names},
    {"header", BK_KEY_NUMBER, 0, "bytes at the start that are kept as they are"},
    {"table", BK_KEY_MAP, 0, "the table of entries", .keys = table_keys},
    {"head", BK_KEY_TEXT, BK_REQUIRED | BK_NAMED,
     "the types of an instruction's first fields: `opcode`; `length`, of its operands; and any "
     "other, which a line of its name sets"},
    {"types", BK_KEY_MAP, BK_NAMED,
     "operands beyond `u8`, `s8`, `u16`, `s16`, `u32`, `s32` and `f32`", .keys = type_keys},
    {"opcodes", BK_KEY_TEXT, BK_REQUIRED | BK_NAMED,
     "for each code, a name and its operands' types; `3*T` repeats"},
    {"speaker", BK_KEY_MAP, 0, "tells translators who speaks", .keys = speaker_keys},
    {"scans_blocks", BK_KEY_FLAG, 0,
     "the game finds a block's end by searching, so warn of what misleads it"},
    {},
};
