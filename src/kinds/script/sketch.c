/* A script, for comparing revisions. Opcodes go by name, so two bytecodes may number them apart. */
#include "analysis/pairing/sketch.h"

#include "kinds/script/script.h"

static void print_instruction(BkScriptWalk *walk, const BkScriptInstruction *instruction) {
    walk->instruction = *instruction;
    bk_script_walk(walk, instruction->offset);
    for (size_t i = 0; i < walk->script->bytecode->head_count; i++)
        if (walk->script->bytecode->head[i].role == BK_HEAD_STICKY)
            g_string_append_printf(walk->out, " (%s %" PRId64 ")",
                                   walk->script->bytecode->head[i].name, walk->head[i]);
}

static void print_line(const void *script, uint32_t address, GString *out) {
    BkScriptWalk walk = {(BkScript *)script, out, bk_script_string_new()};
    print_instruction(&walk, bk_script_find(script, address));
    bk_script_string_clear(&walk.string);
}

static const char *name_at(const void *script, uint32_t address) {
    return g_hash_table_lookup(((const BkScript *)script)->names, GUINT_TO_POINTER(address));
}

/* Names stand for labels and variables, which are the line's targets. */
static uint64_t hash_operands(const char *text, uint64_t hash) {
    BkLexer lexer;
    for (bk_lex_start(&lexer, text, bk_at(NULL), NULL); lexer.token.type != BK_TOKEN_END;
         bk_lex_next(&lexer)) {
        hash = bk_hash_mix(hash, lexer.token.type);
        for (uint32_t i = 0; lexer.token.type != BK_TOKEN_NAME && i < lexer.token.length; i++)
            hash = bk_hash_mix(hash, (uint8_t)lexer.token.text[i]);
    }
    return hash;
}

void bk_script_sketch(const BkNode *node, BkSketch *out) {
    BkScript *script = node->model;
    g_autoptr(GString) text = g_string_new(NULL);
    BkScriptWalk walk = {script, text, bk_script_string_new()};
    out->print = print_line;
    out->name = name_at;
    out->user = script;
    for (guint i = 0, use = 0; i < script->instructions->len; i++) {
        const BkScriptInstruction *instruction = bk_script_instruction(script, i);
        uint32_t offset = instruction->offset;
        bool starts = g_hash_table_contains(script->entry_at, GUINT_TO_POINTER(offset));
        if (!instruction->opcode) {
            bk_sketch_add_bytes(out, offset, bk_span_cut(script->bytes, offset, instruction->size),
                                starts);
            continue;
        }
        g_string_truncate(text, 0);
        print_instruction(&walk, instruction);
        uint32_t opcode = g_str_hash(instruction->opcode->name);
        bk_sketch_add(out, (BkSketchLine){hash_operands(text->str, opcode), opcode, offset,
                                          instruction->size, .starts_routine = starts});
        for (; use < script->uses->len; use++) {
            const BkScriptUse *found = &g_array_index(script->uses, BkScriptUse, use);
            if (found->instruction > offset)
                break;
            if (found->instruction == offset && found->target >= 0)
                bk_sketch_add_target(out, (uint32_t)found->target, true);
        }
    }
    bk_script_string_clear(&walk.string);
}
