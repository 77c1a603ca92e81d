#include "fields.h"

#include <math.h>
#include <stdlib.h>

enum { PLMN_BYTES = 3 };

/* A field's element, and the encoding that gives what the element leaves out. */
struct source {
    const xmlNode *element, *encoding;
};

void compile_encoding(struct document *document, const xmlNode *element)
{
    const char *name = name_attribute(document, element, "name");
    const xmlNode **known = name ? dc_map_value(document->compiler->host, &document->encodings,
                                                name, strlen(name), sizeof(void *))
                                 : NULL;
    if (!known)
        document->failed = true;
    else if (*known)
        refuse(document, element, "there is already an encoding named %s", name);
    else
        *known = element;
}

static struct source source_of(struct document *document, const xmlNode *element)
{
    const char *name = name_attribute(document, element, "encoding");
    const xmlNode **known = name ? dc_map_find(&document->encodings, name, strlen(name)) : NULL;
    if (name && !known)
        refuse(document, element, "encoding=\"%s\" names no earlier encoding of this file", name);
    return (struct source){element, known ? *known : element};
}

static const xmlNode *holder_of(struct source source, const char *name)
{
    return attribute(source.element, name) ? source.element : source.encoding;
}

static const char *setting(struct source source, const char *name)
{
    return attribute(holder_of(source, name), name);
}

static void compile_enumeration(struct document *document, struct source source,
                                struct field *field)
{
    const xmlNode *parent =
        xmlFirstElementChild((xmlNode *)source.element) ? source.element : source.encoding;
    size_t count = xmlChildElementCount((xmlNode *)parent);
    /* The fields of one encoding share its list, so that memory stays in step with the file. */
    if (count && !parent->_private) {
        struct enumerator *list = allocate(document, count * sizeof *list);
        size_t listed = 0;
        EACH_CHILD (document, child, parent)
            list[listed++] = (struct enumerator){parse_integer(attribute(child, "value"), NULL),
                                                 dc_text(text_attribute(document, child, "name"))};
        if (!list)
            return;
        qsort(list, count, sizeof *list, compare_enumerators);
        for (size_t index = 1; index < count; index++) {
            if (list[index].value == list[index - 1].value)
                refuse(document, parent, "two of its enums have one value");
        }
        ((xmlNode *)parent)->_private = list;
    }
    field->enumerators = parent->_private;
    field->enumerator_count = count;
}

static void compile_scale(struct document *document, struct source source, struct field *field)
{
    const char *scale = setting(source, "scale");
    const char *offset = setting(source, "offset");
    field->is_scaled = scale || offset;
    field->scale = scale ? strtod(scale, NULL) : 1;
    field->offset = offset ? strtod(offset, NULL) : 0;
    if (!isfinite(field->scale) || !isfinite(field->offset))
        refuse(document, source.element, "scale and offset must be finite numbers");
}

/* The value is taken as the field's bits, so that 0xFFFF and -1 both fit an i16. */
static void compile_missing(struct document *document, struct source source, struct field *field)
{
    const char *text = setting(source, "missing");
    if (!text || document->failed)
        return;
    if (field->type > FLOAT) {
        refuse(document, source.element, "only a number can have a missing value");
        return;
    }
    uint64_t value = parse_integer(text, NULL);
    uint64_t mask = UINT64_MAX >> (64 - field->bits);
    if (text[0] == '-' ? -value > mask / 2 + 1 : value > mask)
        refuse(document, source.element, "missing=\"%s\" does not fit in its %d bits", text,
               field->bits);
    field->has_missing = true;
    field->missing = value & mask;
}

static enum dc_type column_type(struct document *document, struct source source,
                                const struct field *field)
{
    bool is_hex = attribute_is_true(holder_of(source, "hex"), "hex");
    int forms = is_hex + field->is_scaled + (field->enumerators != NULL);
    if (forms > 1 || (is_hex && field->type != UNSIGNED) ||
        (field->enumerators && field->type > SIGNED) || (field->is_scaled && field->type > FLOAT))
        refuse(document, source.element,
               "a number may have a scale, an integer enums instead, and an "
               "unsigned one hex instead");
    if (field->enumerators || field->type == TEXT || field->type == PLMN)
        return DC_TEXT;
    if (field->is_scaled || field->type == FLOAT)
        return DC_REAL;
    if (field->type == UNSIGNED)
        return is_hex ? DC_CODE : DC_UINT;
    return field->type == SIGNED ? DC_INT : DC_BYTES;
}

/* The type, width and shift must be set already. */
static void compile_value(const struct scope *scope, struct source source, struct field *field)
{
    struct document *document = scope->document;
    compile_enumeration(document, source, field);
    compile_scale(document, source, field);
    compile_missing(document, source, field);
    const struct dc_column column = {name_attribute(document, source.element, "name"),
                                     column_type(document, source, field),
                                     .text_form = field->enumerators ? DC_KEYWORDS : DC_FREE_TEXT};
    field->variable = define_variable(scope, source.element, column, field->type <= SIGNED);
    field->is_converted = field->enumerators || field->is_scaled || field->type == FLOAT;
    field->slot = field->variable ? field->variable->slot : 0;
    if (field->variable)
        field->possible =
            compile_possible(document, holder_of(source, "possible"), field->variable->possible);
    if (field->type > FLOAT && setting(source, "possible"))
        refuse(document, source.element, "only a number can have possible values");
}

/* Makes the step read a word of a type such as "u16". Returns a field that is all of the word. */
static struct field compile_word(const struct scope *scope, struct source source, struct step *step)
{
    const char *order = setting(source, "byte-order");
    int bits = (int)parse_integer(setting(source, "type") + 1, NULL);
    step->kind = WORDS;
    step->reach = step->amount.number = (size_t)bits / 8;
    return (struct field){UNSIGNED, bits, .word_bytes = bits / 8,
                          .is_big_endian =
                              order ? strcmp(order, "big") == 0 : scope->is_big_endian};
}

static void append_words(struct step *step, struct field *first, struct field *last)
{
    *(step->last_word ? &step->last_word->next : &step->words) = first;
    step->last_word = last ? last : step->last_word;
}

static void shift_words(struct step *step, size_t bytes)
{
    for (struct field *field = step->words; field; field = field->next)
        field->word_at += bytes;
    step->reach += bytes;
    step->amount.number += bytes;
}

bool join_words(struct step *before, struct step *step)
{
    if (step->kind != WORDS || step->at.field || step->at.number > DC_MAX_PAYLOAD)
        return false;
    /* With every fixed `at` counted into the fields, such steps all start where their frame does.
     */
    shift_words(step, step->at.number);
    step->at.number = 0;
    if (!before || before->kind != WORDS)
        return false;
    if (!step->at.is_given)
        shift_words(step, before->amount.number);
    else if (!before->at.is_given || before->at.field || before->at.number)
        return false;
    append_words(before, step->words, step->last_word);
    before->reach = step->reach > before->reach ? step->reach : before->reach;
    before->amount = step->amount;
    return true;
}

/* With `shift` or `width`, a field is only some bits of its word. */
static void compile_cut(struct document *document, struct source source, struct field *field)
{
    const char *shift_text = setting(source, "shift");
    const char *width_text = setting(source, "width");
    if (!shift_text && !width_text)
        return;
    uint64_t bits = (uint64_t)field->bits;
    uint64_t shift = shift_text ? parse_integer(shift_text, NULL) : 0;
    uint64_t width = width_text ? parse_integer(width_text, NULL) : bits - shift;
    if (field->type > SIGNED) {
        refuse(document, source.element, "only an integer has a shift and a width");
    } else if (shift >= bits || !width || width > bits - shift) {
        refuse(document, source.element, "its shift and width must lie within its %d bits",
               field->bits);
    } else {
        field->shift = (int)shift;
        field->bits = (int)width;
    }
}

void compile_field(const struct scope *scope, const xmlNode *element, struct step *step)
{
    struct source source = source_of(scope->document, element);
    const char *type = setting(source, "type");
    struct amount length = compile_amount(scope, element, "length");
    if (!type) {
        refuse(scope->document, element, "the attribute 'type' is required but missing");
        return;
    }
    bool has_length = type[0] == 't' || type[0] == 'b';
    if (has_length) {
        step->kind = DATA;
        step->amount = length;
        step->field.type = type[0] == 't' ? TEXT : BYTES;
    } else if (strcmp(type, "packed") == 0) {
        step->kind = PACKED;
        step->field.bits = MAX_PACKED_BITS;
        if (!setting(source, "width") || setting(source, "shift"))
            refuse(scope->document, element, "a packed field needs a width, and has no shift");
    } else if (type[0] == 'p') {
        step->kind = DATA;
        step->amount = (struct amount){true, PLMN_BYTES};
        step->field.type = PLMN;
    } else {
        step->field = compile_word(scope, source, step);
        append_words(step, &step->field, &step->field);
        step->field.type = type[0] == 'f' ? FLOAT : type[0] == 'i' ? SIGNED : UNSIGNED;
    }
    if (length.is_given && !has_length)
        refuse(scope->document, element,
               "only text and bytes have a length; <repeat> gives arrays");
    compile_cut(scope->document, source, &step->field);
    compile_value(scope, source, &step->field);
}

void compile_bits(const struct scope *scope, const xmlNode *element, struct step *step)
{
    const struct field word = compile_word(scope, (struct source){element, element}, step);
    int shift = 0;
    EACH_CHILD (scope->document, child, element) {
        uint64_t width = compile_amount(scope, child, "width").number;
        if (!width || width > (uint64_t)(word.bits - shift))
            refuse(scope->document, child, "its width must be from 1 to the %d bits that are left",
                   word.bits - shift);
        struct field *field =
            is_element(child, "field") ? allocate(scope->document, sizeof *field) : NULL;
        if (field) {
            *field = (struct field){attribute_is_true(child, "signed") ? SIGNED : UNSIGNED,
                                    (int)width, shift, word.word_bytes, word.is_big_endian};
            compile_value(scope, (struct source){child, child}, field);
            append_words(step, field, field);
        }
        shift += scope->document->failed ? 0 : (int)width;
    }
}
