/* Each log counts once in a batch's totals, whichever commands converted it. */
#include "logs.h"
#include "program.h"

#include <string.h>

#define CONVERT "diagconv convert --to paje -j 1 -o out "

/* One record of 20 bytes a second, with the log's number as its code. */
static struct bytes records_of(int log, int first_s, int end_s)
{
    struct bytes bytes = LITERAL("");
    for (int second = first_s; second < end_s; second++)
        put_bytes(&bytes,
                  record((uint16_t)(0x1100 + log), STAMP((uint64_t)(log * 3600 + second) * 800),
                         LITERAL("12345678")));
    return bytes;
}

/* The packets of each log, in the order of the logs' numbers. */
static const char *totals(void)
{
    const struct sheet summary = read_csv("out/index.packet_summary.csv");
    const char *all = "";
    for (int log = 0; log < 32; log++) {
        const struct sheet rows = where(summary, "code", text_of("0x%04X", 0x1100 + log));
        if (rows.rows)
            all = text_of("%s%s%s", all, all[0] ? " " : "", rows_of(rows, "count"));
    }
    return all;
}

static void write_parts(int first, int last)
{
    output_of("mkdir -p day");
    for (int part = first; part <= last; part++)
        write_file(text_of("day/log_%d", part), records_of(0, 10 * part, 10 * part + 10));
}

TEST(run_counts_in_place_of_a_part_that_was_converted_alone)
{
    write_parts(1, 1);
    output_of(CONVERT "day");
    write_parts(2, 21);
    output_of(CONVERT "--merge-folders day");
    assert_string_equal(totals(), "210");
    assert_string_equal(index_of("folder,in_totals"), "day/log_1,0 day/merged,1");
}

TEST(two_runs_of_the_same_files_count_once)
{
    write_parts(1, 3);
    output_of(CONVERT "--merge-folders day && " CONVERT "--merge day");
    assert_string_equal(totals(), "30");
}

TEST(runs_that_share_a_log_do_not_count_it_twice_and_say_what_is_missing)
{
    write_file("a", records_of(0, 0, 5));
    write_file("b", records_of(1, 0, 4));
    write_file("c", records_of(2, 0, 3));
    output_of(CONVERT "--merge c b && " CONVERT "--merge a b");
    assert_string_equal(totals(), "5 4");
    assert_contains(cell(read_csv("out/index.csv"), 0, "explanation"), "shares a log with");
    output_of(CONVERT "c");
    assert_string_equal(totals(), "5 4 3");
}

TEST(run_that_was_converted_twice_still_has_a_log_of_its_own)
{
    output_of("mkdir x y");
    write_file("x/a", records_of(0, 0, 3));
    write_file("x/b", records_of(1, 0, 4));
    write_file("y/c", records_of(2, 0, 9));
    output_of(CONVERT "--merge x/b y/c && " CONVERT "--merge x && " CONVERT "--merge-folders x y");
    assert_string_equal(totals(), "3 4 9");
    write_file("x/a", records_of(0, 0, 5));
    output_of(CONVERT "--merge-folders x");
    assert_string_equal(totals(), "5 4 9");
}

TEST(copy_that_was_taken_while_a_log_grew_is_in_no_total)
{
    write_file("early", records_of(0, 0, 5));
    write_file("whole", records_of(0, 0, 9));
    output_of(CONVERT "early whole");
    assert_string_equal(totals(), "9");
    struct bytes other = records_of(0, 0, 2);
    other.data[other.length - 1] ^= 1;
    output_of(CONVERT "%s", write_file("other", other));
    assert_string_equal(totals(), "11");
}

TEST(log_that_grew_and_was_renamed_counts_once)
{
    write_file("a", records_of(0, 0, 5));
    output_of(CONVERT "a && rm a");
    write_file("b", records_of(0, 0, 9));
    output_of(CONVERT "b");
    assert_string_equal(totals(), "9");
    assert_string_equal(outputs_in("out"), "b");
}

TEST(log_that_grew_and_was_compressed_counts_once)
{
    write_file("a", records_of(0, 0, 5));
    output_of(CONVERT "a && mv a early");
    write_file("b", records_of(0, 0, 9000));
    output_of("gzip b && " CONVERT "b.gz");
    assert_string_equal(totals(), "9000");
    assert_string_equal(outputs_in("out"), "b.gz");
    output_of(CONVERT "early");
    assert_string_equal(totals(), "9000");
}

TEST(copy_keeps_its_row_and_output_but_is_in_no_total)
{
    write_file("a", records_of(0, 0, 5));
    output_of("cp a b && gzip <a >c && tar cf x a");
    assert_contains(output_of(CONVERT "a b c x/a"), "The totals leave out 3 inputs");
    output_of("touch b && rm c && diagconv index out");
    assert_string_equal(totals(), "5");
    assert_string_equal(index_of("folder,status,in_totals"),
                        "a,converted,1 a-2,converted,0 b,converted,0 c,converted,0");
    assert_string_equal(outputs_in("out"), "a a-2 b c");
}

TEST(window_of_a_log_does_not_count_beside_whole_logs)
{
    write_file("a", records_of(0, 0, 5));
    write_file("b", records_of(1, 0, 7));
    output_of(CONVERT "a --window 0:1");
    assert_string_equal(index_of("note,in_totals"), "only a window,1");
    output_of(CONVERT "b");
    assert_string_equal(totals(), "7");
    assert_string_equal(index_of("note,in_totals"), "only a window,0 ,1");
}

TEST(namesake_of_a_deleted_folder_replaces_no_other_log)
{
    output_of("mkdir -p 1/logs 2/logs");
    write_file("1/logs/same", records_of(0, 0, 5));
    write_file("2/logs/same", records_of(0, 0, 5));
    write_file("1/logs/other", records_of(1, 0, 4));
    write_file("2/logs/other", records_of(2, 0, 3));
    output_of(CONVERT "1/logs && rm -r 1 && " CONVERT "2/logs");
    assert_string_equal(totals(), "5 4 3");
}

TEST(run_and_single_log_never_remove_each_other_when_a_file_is_overwritten)
{
    write_file("a", records_of(0, 0, 5));
    output_of(CONVERT "--merge a");
    write_file("a", records_of(1, 0, 4));
    output_of(CONVERT "a");
    write_file("a", records_of(2, 0, 3));
    write_file("b", records_of(3, 0, 2));
    output_of(CONVERT "--merge a b");
    assert_string_equal(totals(), "5 4 3 2");
}

/* ---- Random histories ---- */

enum { MOST_FILES = 8, FOLDERS = 3, STEPS = 14, HISTORIES = IS_SANITIZED ? 4 : 16 };

struct history {
    uint64_t seed;
    int top; /* the logs lie in the folder in0, until that becomes in1, and so on */
    struct file {
        int log, seconds, folder, name;
    } files[MOST_FILES];
    int file_count, log_count, name_count;
};

static int draw(struct history *self, int bound)
{
    return (int)random_below(&self->seed, (size_t)bound);
}

static const char *path_of(const struct history *self, const struct file *file)
{
    return text_of("in%d/%d/%c", self->top, file->folder, 'a' + file->name);
}

static void save(const struct history *self, const struct file *file)
{
    write_file(path_of(self, file), records_of(file->log, 0, file->seconds));
}

static bool has_copy(const struct history *self, const struct file *file)
{
    int count = 0;
    for (int index = 0; index < self->file_count; index++)
        count += self->files[index].log == file->log;
    return count > 1;
}

static void change_files(struct history *self)
{
    struct file *file = &self->files[draw(self, self->file_count)];
    const struct file before = *file;
    const int change = draw(self, 6);
    if (change <= 1 && self->file_count < MOST_FILES) { /* a copy, or a new log */
        file = &self->files[self->file_count++];
        *file = (struct file){change ? self->log_count++ : before.log, before.seconds,
                              draw(self, FOLDERS), self->name_count++};
        save(self, file);
    } else if (change <= 3 && !has_copy(self, file)) {
        file->seconds += 1 + draw(self, 3);
        save(self, file);
    } else if (change <= 4) {
        file->folder = draw(self, FOLDERS);
        file->name = self->name_count++;
        output_of("mv %s %s", path_of(self, &before), path_of(self, file));
    } else {
        output_of("mv in%d in%d", self->top, self->top + 1);
        self->top++;
    }
}

/* Whether a run counts its own copies once is a matter of merging, so runs here have none. */
static void convert_some(struct history *self)
{
    const struct file *first = &self->files[draw(self, self->file_count)];
    const struct file *second = &self->files[draw(self, self->file_count)];
    const char *folder = text_of("in%d/%d", self->top, first->folder);
    bool has_copies = false;
    for (int index = 0; index < self->file_count; index++)
        has_copies |=
            self->files[index].folder == first->folder && has_copy(self, &self->files[index]);
    const char *ways[] = {
        path_of(self, first),
        folder,
        text_of("in%d", self->top),
        has_copies ? folder : text_of("--merge-folders %s", folder),
        has_copies ? folder : text_of("--merge %s", folder),
        first->log == second->log
            ? folder
            : text_of("--merge %s %s", path_of(self, first), path_of(self, second)),
    };
    const char *way = ways[draw(self, DC_COUNT(ways))];
    const int fatal_rename = draw(self, 3) ? 0 : 1 + draw(self, 12);
    const int status = run("rm -f count; KILL_AT=%d LD_PRELOAD=mine/plugin.so "
                           "ASAN_OPTIONS=verify_asan_link_order=0 " CONVERT "%s; exit $?",
                           fatal_rename, way)
                           .status;
    assert_true(status == 0 || (fatal_rename && status == 128 + 9));
}

static const char *true_totals(const struct history *self)
{
    const char *all = "";
    for (int log = 0; log < self->log_count; log++) {
        const struct file *file = self->files;
        while (file->log != log)
            file++;
        all = text_of("%s%s%d", all, log ? " " : "", file->seconds);
    }
    return all;
}

TEST(totals_after_a_random_history_are_those_of_a_fresh_conversion)
{
    build_plugin("tests/programs/kill_at_rename.c", "-D_GNU_SOURCE");
    for (uint64_t seed = 1; seed <= HISTORIES; seed++) {
        struct history self = {seed, 0, {{0, 3, 0, 0}, {1, 4, 0, 1}, {2, 3, 1, 2}}, 3, 3, 3};
        output_of("rm -rf in* out; mkdir -p in0/0 in0/1 in0/2");
        for (int index = 0; index < self.file_count; index++)
            save(&self, &self.files[index]);
        for (int step = 0; step < STEPS; step++)
            (draw(&self, 2) ? change_files : convert_some)(&self);
        for (int is_fresh = 0; is_fresh <= 1; is_fresh++) {
            output_of("%s" CONVERT "in%d", is_fresh ? "rm -r out; " : "", self.top);
            if (strcmp(totals(), true_totals(&self)) != 0)
                give_up("history %d has %s, not %s:\n%s", (int)seed, totals(), true_totals(&self),
                        read_text("out/index.csv"));
        }
    }
}

RUN_TESTS(CASE(run_and_single_log_never_remove_each_other_when_a_file_is_overwritten),
          CASE(run_counts_in_place_of_a_part_that_was_converted_alone),
          CASE(two_runs_of_the_same_files_count_once),
          CASE(runs_that_share_a_log_do_not_count_it_twice_and_say_what_is_missing),
          CASE(run_that_was_converted_twice_still_has_a_log_of_its_own),
          CASE(copy_that_was_taken_while_a_log_grew_is_in_no_total),
          CASE(log_that_grew_and_was_renamed_counts_once),
          CASE(log_that_grew_and_was_compressed_counts_once),
          CASE(copy_keeps_its_row_and_output_but_is_in_no_total),
          CASE(window_of_a_log_does_not_count_beside_whole_logs),
          CASE(namesake_of_a_deleted_folder_replaces_no_other_log),
          CASE(totals_after_a_random_history_are_those_of_a_fresh_conversion))
