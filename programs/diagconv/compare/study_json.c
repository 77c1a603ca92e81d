#include "study_json.h"

#include "manifest.h"

#include <math.h>

json_t *dc_json_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *dc_subject_json(const struct dc_row_figures *subject)
{
    return json_pack("{ss ss so? ss ss}", "kind", subject->table->kind, "kind_title",
                     dc_kind_in_words(subject).text, "id",
                     subject->has_id ? json_integer((json_int_t)subject->id) : NULL, "name",
                     subject->name, "title", subject->title);
}

json_t *dc_check_json(const struct dc_check *check, enum dc_ruling ruling, const char *reason)
{
    return json_pack("{ss so so? so so so}", "verdict", dc_ruling_name(ruling), "reason",
                     dc_json_text(reason), "line",
                     check->rule ? json_integer(check->rule->line) : NULL, "limit_percent",
                     dc_json_number(check->limit_percent), "least",
                     dc_json_number(dc_has_limit(check) ? check->least : NAN), "budget",
                     dc_json_number(check->budget));
}

static json_t *run_json(const struct dc_study_run *run)
{
    json_t *kinds = json_array();
    for (size_t index = 0; index < run->snapshot.parts[DC_DAMAGE_PART].count; index++) {
        const struct dc_damage *damage = dc_snapshot_item(&run->snapshot, DC_DAMAGE_PART, index);
        json_array_append_new(kinds, json_pack("{ss ss so sI sI}", "kind", damage->kind, "title",
                                               dc_name_in_words(damage->kind, NULL).text, "meaning",
                                               dc_json_text(damage->meaning), "count",
                                               (json_int_t)damage->count, "bytes",
                                               (json_int_t)damage->bytes));
    }
    return json_pack("{so so? so}", "input", dc_json_text(run->input), "left_out",
                     run->left_out ? dc_json_text(run->left_out) : NULL, "damage", kinds);
}

json_t *dc_sides_json(const struct dc_study *study)
{
    json_t *sides = json_array();
    for (const struct dc_side *side = study->sides; side < study->sides + study->side_count;
         side++) {
        json_t *runs = json_array();
        for (size_t index = 0; index < side->run_count; index++)
            json_array_append_new(runs, run_json(&study->runs[side->first_run + index]));
        json_array_append_new(
            sides, json_pack("{so so}", "name", dc_json_text(side->operand), "runs", runs));
    }
    return sides;
}

/* Takes over the value. */
static char *text_of(json_t *value)
{
    char *text = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    json_decref(value);
    if (!text)
        dc_end_for_lack_of_memory();
    return text;
}

static void print_list(const struct dc_json_list *list, const void *content)
{
    printf(",\n  \"%s\": [", list->key);
    for (size_t index = 0; index < list->count; index++) {
        char *text = text_of(list->item(content, index));
        fputs(index ? "," : "", stdout);
        for (char *rest = text; rest;)
            printf("\n    %s", strsep(&rest, "\n"));
        free(text);
    }
    fputs(list->count ? "\n  ]" : "]", stdout);
}

void dc_print_json(json_t *head, const struct dc_json_list *lists, size_t list_count,
                   const void *content)
{
    char *text = text_of(head);
    printf("%.*s", (int)(strlen(text) - strlen("\n}")), text);
    free(text);
    for (size_t index = 0; index < list_count; index++)
        print_list(&lists[index], content);
    puts("\n}");
}
