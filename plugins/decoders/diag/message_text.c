#include "message_text.h"

#include "digits.h"

#define LETTERS_WITH_ARGUMENT "diuoxXpcsfFeEgGaA"

struct conversion {
    bool left, zeros, alternate;
    char positive_sign;
    size_t width;
    int precision; /* -1 if not given */
    int bits;
    char letter;
};

struct formatter {
    struct message_text *text;
    const struct dc_message *message;
    const char *at;
    size_t next_argument;
};

struct digits {
    char bytes[24];
    size_t count;
};

static void append(struct message_text *text, const char *bytes, size_t length)
{
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
}

static void repeat(struct message_text *text, char character, size_t count)
{
    memset(text->bytes + text->length, character, count);
    text->length += count;
}

static size_t shortfall(size_t wanted, size_t have)
{
    return wanted > have ? wanted - have : 0;
}

/* Zero has no digits. They stand at the end of the bytes. */
static struct digits digits_of(uint64_t value, unsigned base, bool upper_case)
{
    struct digits digits = {0};
    for (; value; value /= base) {
        digits.bytes[sizeof digits.bytes - ++digits.count] =
            (upper_case ? "0123456789ABCDEF" : "0123456789abcdef")[value % base];
    }
    return digits;
}

static void append_field(struct message_text *text, const struct conversion *conversion,
                         const char *prefix, size_t zeros, const struct digits *digits)
{
    size_t padding = shortfall(conversion->width, strlen(prefix) + zeros + digits->count);
    bool pads_with_zeros = conversion->zeros && !conversion->left && conversion->precision < 0;
    repeat(text, ' ', conversion->left || pads_with_zeros ? 0 : padding);
    append(text, prefix, strlen(prefix));
    repeat(text, '0', zeros + (pads_with_zeros ? padding : 0));
    append(text, digits->bytes + sizeof digits->bytes - digits->count, digits->count);
    repeat(text, ' ', conversion->left ? padding : 0);
}

static void append_integer(struct message_text *text, const struct conversion *conversion,
                           uint64_t argument)
{
    char letter = conversion->letter;
    uint64_t largest = UINT64_MAX >> (64 - conversion->bits);
    uint64_t value = argument & largest;
    char prefix[3] = "";
    unsigned base = 10;
    if (letter == 'd' || letter == 'i') {
        prefix[0] = conversion->positive_sign;
        if (value > largest / 2) {
            prefix[0] = '-';
            value = largest - value + 1;
        }
    } else if (letter == 'o') {
        base = 8;
    } else if (letter != 'u') {
        base = 16;
        if (letter == 'p' || (conversion->alternate && value))
            memcpy(prefix, letter == 'X' ? "0X" : "0x", sizeof prefix);
    }
    struct digits digits = digits_of(value, base, letter == 'X');
    size_t zeros =
        shortfall(conversion->precision < 0 ? 1 : (size_t)conversion->precision, digits.count);
    if (letter == 'o' && conversion->alternate && !zeros)
        zeros = 1;
    append_field(text, conversion, prefix, zeros, &digits);
}

static void append_character(struct message_text *text, struct conversion conversion,
                             char character)
{
    struct digits one = {.count = 1};
    one.bytes[sizeof one.bytes - 1] = character;
    conversion.zeros = false;
    append_field(text, &conversion, "", 0, &one);
}

/* The log holds only a string's address, and too few bits of a double: show those. */
static void append_raw(struct message_text *text, uint64_t argument)
{
    static const struct conversion hex = {.precision = 8, .bits = 64, .letter = 'X'};
    append(text, "<0x", 3);
    append_integer(text, &hex, argument);
    append(text, ">", 1);
}

static bool take_argument(struct formatter *formatter, uint64_t *argument)
{
    if (formatter->next_argument == formatter->message->argument_count)
        return false;
    *argument = dc_message_argument(formatter->message, formatter->next_argument++);
    return true;
}

/* A width or a precision: digits, or `*` for an argument. */
static int read_amount(struct formatter *formatter)
{
    int64_t amount = 0;
    uint64_t argument = 0;
    if (*formatter->at == '*') {
        formatter->at++;
        take_argument(formatter, &argument);
        amount = (int32_t)argument;
    } else {
        for (; *formatter->at >= '0' && *formatter->at <= '9'; formatter->at++)
            amount = amount > MAX_FIELD_WIDTH ? amount : amount * 10 + (*formatter->at - '0');
    }
    if (amount < -MAX_FIELD_WIDTH)
        return -MAX_FIELD_WIDTH;
    return amount > MAX_FIELD_WIDTH ? MAX_FIELD_WIDTH : (int)amount;
}

static struct conversion read_conversion(struct formatter *formatter)
{
    const char *flags = formatter->at;
    size_t flag_count = strspn(flags, "-0#+ ");
    struct conversion conversion = {
        .left = memchr(flags, '-', flag_count) != NULL,
        .zeros = memchr(flags, '0', flag_count) != NULL,
        .alternate = memchr(flags, '#', flag_count) != NULL,
        .precision = -1,
        /* Whatever the format says, an argument has 32 bits unless the packet gives it more. */
        .bits = formatter->message->argument_bytes > 4 ? 64 : 32,
    };
    if (memchr(flags, ' ', flag_count))
        conversion.positive_sign = ' ';
    if (memchr(flags, '+', flag_count))
        conversion.positive_sign = '+';
    formatter->at += flag_count;

    int width = read_amount(formatter);
    conversion.left |= width < 0;
    conversion.width = (size_t)(width < 0 ? -width : width);
    if (*formatter->at == '.') {
        formatter->at++;
        conversion.precision = read_amount(formatter);
    }
    if (*formatter->at == 'h')
        conversion.bits = formatter->at[1] == 'h' ? 8 : 16;
    formatter->at += strspn(formatter->at, "hlLjztq");
    conversion.letter = *formatter->at;
    formatter->at += conversion.letter != '\0';
    return conversion;
}

/* What cannot be filled in stays as it was written. */
static void convert(struct formatter *formatter)
{
    const char *percent = formatter->at++;
    struct conversion conversion = read_conversion(formatter);
    char letter = conversion.letter;
    uint64_t argument = 0;
    if (letter == '%')
        append(formatter->text, "%", 1);
    else if (!letter || !strchr(LETTERS_WITH_ARGUMENT, letter) ||
             !take_argument(formatter, &argument))
        append(formatter->text, percent, (size_t)(formatter->at - percent));
    else if (strchr("diuoxXp", letter))
        append_integer(formatter->text, &conversion, argument);
    else if (letter == 'c')
        append_character(formatter->text, conversion, (char)argument);
    else
        append_raw(formatter->text, argument);
}

struct dc_cell format_message(struct message_text *text, const char *format,
                              const struct dc_message *message)
{
    struct formatter formatter = {text, message, format, 0};
    text->length = 0;
    while (*formatter.at) {
        size_t plain = strcspn(formatter.at, "%");
        append(text, formatter.at, plain);
        formatter.at += plain;
        if (*formatter.at)
            convert(&formatter);
    }
    return dc_data(text->bytes, text->length);
}

uint8_t count_arguments(const char *format)
{
    static const uint8_t no_bytes[1];
    const struct dc_message endless = {.arguments = no_bytes, .argument_count = UINT8_MAX};
    struct formatter formatter = {NULL, &endless, format, 0};
    while ((formatter.at = strchr(formatter.at, '%'))) {
        formatter.at++;
        char letter = read_conversion(&formatter).letter;
        if (letter && strchr(LETTERS_WITH_ARGUMENT, letter))
            take_argument(&formatter, &(uint64_t){0});
    }
    return (uint8_t)formatter.next_argument;
}

struct dc_cell format_arguments(struct message_text *text, const struct dc_message *message)
{
    char *end = text->bytes;
    for (size_t index = 0; index < message->argument_count; index++) {
        *end = ' ';
        end = dc_put_uint(end + (index > 0), dc_message_argument(message, index));
    }
    text->length = (size_t)(end - text->bytes);
    return dc_data(text->bytes, text->length);
}
