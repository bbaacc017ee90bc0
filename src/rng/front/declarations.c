/* Variables, their initialisers, and functions. */
#include "rng/front/parser.h"

enum { MAX_ELEMENTS = 1 << 20 };

static RngVariable *add_variable(RngParser *parser, const char *name, RngSpecifiers specifiers) {
    RngVariable *variable = RNG_NEW(parser, RngVariable);
    *variable = (RngVariable){
        name,        parser->routine->variables->len,   specifiers.type,
        .length = 1, .is_static = specifiers.is_static, .is_const = specifiers.is_const};
    g_ptr_array_add(parser->routine->variables, variable);
    return variable;
}

static bool check_size(RngParser *parser, uint64_t elements) {
    if (parser->elements + elements > MAX_ELEMENTS)
        bk_rng_fail(parser, parser->token->line,
                    "a routine's variables may have %d elements in all; make this one smaller",
                    MAX_ELEMENTS);
    return !parser->failed;
}

/* Leaves a first dimension that the initialiser is to decide as 0. */
static void parse_dimensions(RngParser *parser, RngVariable *variable) {
    while (bk_rng_accept(parser, "[")) {
        bool open = variable->rank == 0 && bk_rng_at(parser, "]");
        int64_t length = open ? 1 : bk_rng_parse_constant(parser)->value;
        if (length < 1 || variable->rank == RNG_MAX_RANK)
            bk_rng_fail(parser, parser->token->line,
                        "an array wants up to %d dimensions, each at least 1", RNG_MAX_RANK);
        if (!check_size(parser, (uint64_t)MIN(length, UINT32_MAX) * variable->length))
            return;
        variable->dimensions[variable->rank++] = open ? 0 : (uint32_t)length;
        variable->length *= (uint32_t)length;
        bk_rng_expect(parser, "]");
    }
}

static uint32_t elements_below(const RngVariable *variable, uint32_t level) {
    uint32_t count = 1;
    for (uint32_t i = level; i < variable->rank; i++)
        count *= variable->dimensions[i];
    return count;
}

static void parse_element(RngParser *parser, const RngVariable *variable, uint32_t at,
                          GPtrArray *values) {
    if (!check_size(parser, at))
        return;
    g_ptr_array_set_size(values, (gint)MAX(values->len, at + 1));
    values->pdata[at] =
        (RngExpr *)bk_rng_convert(parser, bk_rng_parse_assignment(parser), variable->type);
}

/* From after an opening brace. Inner braces may be left out, as in C. */
static void parse_list(RngParser *parser, const RngVariable *variable, uint32_t level,
                       uint32_t start, GPtrArray *values) {
    uint32_t size = elements_below(variable, level), row = elements_below(variable, level + 1);
    uint64_t at = 0;
    for (bool more = true; more && !bk_rng_at(parser, "}"); more = bk_rng_accept(parser, ",")) {
        if (bk_rng_accept(parser, "[")) {
            uint64_t index = (uint64_t)bk_rng_parse_constant(parser)->value;
            at = MIN(index, MAX_ELEMENTS) * row;
            bk_rng_expect(parser, "]");
            bk_rng_expect(parser, "=");
        }
        if (at >= (size ? size : MAX_ELEMENTS))
            bk_rng_fail(parser, parser->token->line,
                        "'%s' has no room for this value; enlarge it, or remove the value",
                        variable->name);
        if (level >= variable->rank || !bk_rng_accept(parser, "{")) {
            parse_element(parser, variable, start + (uint32_t)at++, values);
            continue;
        }
        uint32_t inner = level + 1;
        while (at % elements_below(variable, inner))
            inner++;
        parse_list(parser, variable, inner, start + (uint32_t)at, values);
        at += elements_below(variable, inner);
        if (check_size(parser, start + at))
            g_ptr_array_set_size(values, (gint)MAX(values->len, start + at));
    }
    bk_rng_expect(parser, "}");
}

static const RngExpr **parse_initialiser(RngParser *parser, RngVariable *variable) {
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    if (bk_rng_accept(parser, "{"))
        parse_list(parser, variable, 0, 0, values);
    else if (variable->rank)
        bk_rng_wanted(parser, "'{'");
    else
        parse_element(parser, variable, 0, values);
    if (variable->rank && !variable->dimensions[0]) {
        variable->dimensions[0] = (values->len + variable->length - 1) / variable->length;
        variable->length *= MAX(variable->dimensions[0], 1);
    }
    const RngExpr **copy = bk_arena_alloc(parser->routine->arena, variable->length * sizeof *copy);
    for (guint i = 0; i < MIN(values->len, variable->length); i++)
        copy[i] = values->pdata[i];
    return copy;
}

/* NULL unless all are constant. */
static int64_t *constant_values(RngParser *parser, const RngExpr **values, uint32_t length) {
    int64_t *numbers = bk_arena_alloc(parser->routine->arena, length * sizeof *numbers);
    for (uint32_t i = 0; values && i < length; i++) {
        if (values[i] && values[i]->kind != RNG_EXPR_NUMBER)
            return NULL;
        numbers[i] = values[i] ? values[i]->value : 0;
    }
    return numbers;
}

static void adopt_seed(RngParser *parser, RngVariable *variable, uint32_t line) {
    if (variable->rank || variable->type.bits < 8 || variable->is_const)
        bk_rng_fail(parser, line, "'seed' must be one integer of 8 to 64 bits, and not const");
    variable->is_written = true;
    parser->routine->seed = variable;
}

static RngStatement *parse_variable(RngParser *parser, const char *name, RngSpecifiers specifiers,
                                    uint32_t line) {
    RngVariable *variable = add_variable(parser, name, specifiers);
    variable->is_static |= !parser->function;
    parse_dimensions(parser, variable);
    bk_rng_declare(parser, name, line)->variable = variable;
    if (variable->type.bits == 0)
        bk_rng_fail(parser, line, "'%s' cannot be void", name);
    const RngExpr **values =
        bk_rng_accept(parser, "=") ? parse_initialiser(parser, variable) : NULL;
    if (variable->rank && !variable->dimensions[0])
        bk_rng_fail(parser, line, "the array '%s' wants a size or values", name);
    if (specifiers.is_extern && !values && strcmp(name, "seed") != 0)
        bk_rng_fail(parser, line, "'%s' is extern, so its value is unknown; define it here", name);
    variable->initial = constant_values(parser, values, variable->length);
    if (variable->is_static && !variable->initial)
        bk_rng_fail(parser, line, "the first value of '%s' must be constant", name);
    if (!parser->function && strcmp(name, "seed") == 0)
        adopt_seed(parser, variable, line);
    parser->elements += variable->length;
    if (!check_size(parser, 0) || variable->is_static)
        return NULL;
    RngStatement *statement = RNG_NEW(parser, RngStatement);
    *statement = (RngStatement){RNG_DO_DECLARE, line, .variable = variable, .values = values};
    return statement;
}

static void parse_parameters(RngParser *parser, RngFunction *function) {
    if (bk_rng_at(parser, "void") && strcmp(parser->token[1].text, ")") == 0)
        bk_rng_take(parser);
    for (bool more = !bk_rng_at(parser, ")"); more; more = bk_rng_accept(parser, ",")) {
        uint32_t line = parser->token->line;
        RngSpecifiers specifiers = bk_rng_parse_specifiers(parser);
        bool named = !bk_rng_at(parser, ",") && !bk_rng_at(parser, ")");
        RngVariable *variable =
            add_variable(parser, named ? bk_rng_parse_name(parser) : "", specifiers);
        if (bk_rng_at(parser, "["))
            bk_rng_fail(parser, line,
                        "an array parameter is a pointer, which is outside the C that a routine "
                        "may use; make the array global");
        if (function->parameter_count == RNG_MAX_PARAMETERS || variable->type.bits == 0) {
            bk_rng_fail(parser, line, "a function may have up to %d parameters, all integers",
                        RNG_MAX_PARAMETERS);
            return;
        }
        if (named)
            bk_rng_declare(parser, variable->name, line)->variable = variable;
        function->parameters[function->parameter_count++] = variable;
    }
    bk_rng_expect(parser, ")");
}

static bool same_signature(const RngFunction *a, const RngFunction *b) {
    bool same = a->parameter_count == b->parameter_count &&
                memcmp(&a->result->type, &b->result->type, sizeof(RngType)) == 0;
    for (uint32_t i = 0; same && i < a->parameter_count; i++)
        same = memcmp(&a->parameters[i]->type, &b->parameters[i]->type, sizeof(RngType)) == 0;
    return same;
}

static RngFunction *find_function(RngParser *parser, const char *text, uint32_t line) {
    const RngName *name = g_hash_table_lookup(parser->names, text);
    if (name && name->function)
        return name->function;
    RngFunction *function = RNG_NEW(parser, RngFunction);
    *function =
        (RngFunction){text, parser->routine->functions->len, line, .calls = g_ptr_array_new()};
    g_ptr_array_add(parser->routine->functions, function);
    return bk_rng_declare(parser, text, line)->function = function;
}

/* From after the opening parenthesis. Returns whether it had a body. */
static bool parse_function(RngParser *parser, const char *name, RngType result, uint32_t line) {
    RngFunction *function = find_function(parser, name, line);
    RngFunction read = {name, function->index, line, .calls = function->calls,
                        .result = add_variable(parser, name, (RngSpecifiers){result})};
    parser->scope++;
    parse_parameters(parser, &read);
    bool has_body = bk_rng_accept(parser, "{");
    if (function->result && (!same_signature(function, &read) || (has_body && function->body)))
        bk_rng_fail(parser, line, "'%s' clashes with its declaration on line %u", name,
                    function->line);
    if (has_body && parser->function)
        bk_rng_fail(parser, line, "a nested function is outside the C that a routine may use");
    if (!function->body)
        *function = read;
    if (has_body && !parser->failed) {
        parser->function = function;
        function->body = bk_rng_parse_block(parser);
        parser->function = NULL;
    }
    bk_rng_leave_scope(parser);
    return has_body;
}

/* A file that gcc is to compile as well needs a prototype for record(). */
static bool skip_record_prototype(RngParser *parser) {
    if (!bk_rng_at(parser, "record") || strcmp(parser->token[1].text, "(") != 0)
        return false;
    while (parser->token != parser->end && !bk_rng_accept(parser, ")"))
        bk_rng_take(parser);
    if (bk_rng_at(parser, "{"))
        bk_rng_fail(parser, parser->token->line, "record() is built in; remove this definition");
    return true;
}

RngStatement *bk_rng_parse_declaration(RngParser *parser) {
    RngSpecifiers specifiers = bk_rng_parse_specifiers(parser);
    RngStatement *first = NULL, *last = NULL;
    bool more = !skip_record_prototype(parser) && !bk_rng_at(parser, ";");
    for (; more; more = bk_rng_accept(parser, ",")) {
        uint32_t line = parser->token->line;
        if (bk_rng_at(parser, "(") && strcmp(parser->token[1].text, "*") == 0)
            bk_rng_take(parser);
        const char *name = bk_rng_parse_name(parser);
        RngStatement *statement = NULL;
        if (specifiers.is_typedef)
            bk_rng_declare(parser, name, line)->type = specifiers.type;
        else if (!bk_rng_accept(parser, "("))
            statement = parse_variable(parser, name, specifiers, line);
        else if (parse_function(parser, name, specifiers.type, line))
            return NULL;
        if (statement && last)
            last->next = statement;
        first = first ? first : statement;
        last = statement ? statement : last;
    }
    bk_rng_expect(parser, ";");
    return first;
}
