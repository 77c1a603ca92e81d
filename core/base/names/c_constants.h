/* Works out C's integer constant expressions, from the macros and enumerators of one file. */
#ifndef DC_C_CONSTANTS_H
#define DC_C_CONSTANTS_H

#include "map.h"

#include <stdbool.h>
#include <stdint.h>

#define DC_C_BLANKS " \t\r\n\f\v"

/* A value of the map of constants, whose key is the name. */
struct dc_c_constant {
    const char *name;
    int name_length;
    uint32_t line;
    const char *body; /* of a macro, ended by a NUL; NULL for an enumerator */
    int64_t value;    /* of an enumerator */
    bool is_doubtful; /* it is defined in several ways, as in the two branches of an #if */
};

/* The length of the identifier or number at `text`, or 0. */
size_t dc_c_word_length(const char *text);

/* Reads the expression at `*text`, and moves that to the first character behind it. Returns false
 * if it is none, or needs what `constants` lacks. */
bool dc_c_evaluate(const struct dc_map *constants, const char **text, int64_t *value);

#endif
