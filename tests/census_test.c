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

TEST(earlier_copy_of_a_log_that_was_allocated_in_advance_counts_once)
{
    write_file("early", records_of(0, 0, 30));
    write_file("late", records_of(0, 0, 100));
    write_file("trimmed", records_of(0, 0, 100));
    output_of("truncate -s 8192 early late && gzip -k early");
    run(CONVERT "early late");
    assert_string_equal(totals(), "100");
    run(CONVERT "early.gz trimmed");
    assert_string_equal(totals(), "100");
}

TEST(slice_that_holds_a_middle_part_of_a_run_does_not_count_beside_it)
{
    write_parts(0, 4);
    write_file("slice", records_of(0, 15, 35));
    output_of(CONVERT "--merge day && " CONVERT "slice");
    assert_string_equal(totals(), "50");
}

TEST(run_that_is_merged_again_tells_of_the_files_that_it_has_lost)
{
    output_of("mkdir day");
    write_file("day/log_1", records_of(0, 0, 20));
    write_file("day/log_2", records_of(0, 20, 40));
    output_of(CONVERT "--merge-folders day && gzip day/log_1");
    write_file("day/log_2", records_of(0, 20, 60));
    assert_lacks(run(CONVERT "--merge-folders day").err, "is gone");
    write_file("day/log_3", records_of(0, 60, 80));
    assert_contains(run("rm day/log_1.gz && " CONVERT "--merge-folders day").err, "is gone");
    assert_contains(index_of("explanation"), "A file that it had before is gone");
}

TEST(same_packets_in_two_formats_both_count_but_with_a_word)
{
    const struct bytes log = records_of(0, 0, 9);
    struct bytes framed = {0};
    for (size_t at = 0; at < log.length; at += 20)
        put_bytes(&framed, frame(log_packet(bytes_of(log.data + at, 20))));
    write_file("a.dlf", log);
    write_file("b.qmdl", framed);
    write_file("c.dlf", records_of(0, 9, 12));
    output_of(CONVERT "a.dlf b.qmdl c.dlf");
    assert_string_equal(index_of("in_totals"), "1 1 1");
    assert_contains(cell(read_csv("out/index.csv"), 0, "explanation"), "just as b.qmdl does");
    assert_int_equal(count_of(index_of("explanation"), "may count twice"), 1);
}

TEST(logs_with_the_same_times_all_name_the_longest)
{
    for (int log = 0; log < 3; log++) {
        struct bytes bytes = records_of(0, 0, 1);
        put_bytes(&bytes, records_of(0, 1 + log, 9));
        write_file(text_of("%c.dlf", 'a' + log), bytes);
    }
    output_of(CONVERT "a.dlf && " CONVERT "b.dlf && " CONVERT "c.dlf");
    assert_string_equal(index_of("in_totals"), "1 1 1");
    assert_int_equal(count_of(index_of("explanation"), "just as a.dlf does"), 2);
}

TEST(two_runs_of_the_same_files_count_once)
{
    write_parts(1, 3);
    output_of(CONVERT "--merge-folders day && " CONVERT "--merge day");
    assert_string_equal(totals(), "30");
}

TEST(runs_that_share_a_log_count_it_once_and_all_their_others)
{
    write_file("a", records_of(0, 0, 5));
    write_file("b", records_of(1, 0, 4));
    write_file("c", records_of(2, 0, 3));
    output_of(CONVERT "--merge c b && " CONVERT "--merge a b");
    assert_string_equal(totals(), "5 4 3");
    assert_string_equal(index_of("in_totals"), "1 1");
    assert_contains(cell(read_csv("out/index.csv"), 0, "explanation"), "Some of its logs count");
}

TEST(rotated_logs_that_share_only_some_parts_say_what_is_missing)
{
    write_parts(1, 4);
    output_of(CONVERT "--merge day/log_[123] && " CONVERT "--merge day/log_[34]");
    assert_string_equal(totals(), "30");
    assert_contains(cell(read_csv("out/index.csv"), 1, "explanation"), "shares a part with");
    output_of(CONVERT "day/log_4");
    assert_string_equal(totals(), "40");
}

TEST(copy_is_found_wherever_it_and_its_whole_log_lie)
{
    write_file("whole", records_of(0, 0, 9000));
    output_of("mkdir 1 2 && head -c 1000 whole >1/a && cp whole 2/a && "
              "tail -c +2001 whole | head -c 90000 | gzip >middle && "
              "tar cf d1.tar -C 1 a && tar czf d2.tgz -C 2 a && head -c 9000 d2.tgz >cut.tgz");
    output_of(CONVERT "d2.tgz && " CONVERT "middle d1.tar cut.tgz");
    assert_string_equal(totals(), "9000");
    output_of("rm d2.tgz d1.tar middle && diagconv index out");
    assert_string_equal(totals(), "9000");
}

TEST(log_that_starts_like_a_longer_one_from_a_pipe_is_taken_for_its_copy_with_a_word)
{
    write_file("whole", records_of(0, 0, 90));
    output_of("head -c 1000 whole >early && cat whole | " CONVERT "- && " CONVERT "early");
    assert_string_equal(totals(), "90");
    assert_contains(index_of("explanation"), "can no longer be compared");
}

TEST(undated_log_that_starts_like_one_that_is_gone_still_counts)
{
    output_of("cat '%s' | " CONVERT
              "- && { head -c 333 '%s'; tail -c +56 '%s' | head -c 55; } >other && " CONVERT
              "other",
              FIXTURE("workload.dlf"), FIXTURE("workload.dlf"), FIXTURE("workload.dlf"));
    assert_string_equal(index_of("in_totals"), "1 1");
}

TEST(members_of_one_name_are_told_apart)
{
    write_file("a", records_of(0, 0, 5));
    output_of("tar cf x.tar a");
    write_file("a", records_of(1, 0, 3));
    output_of("tar rf x.tar a");
    const char *counts =
        output_of("diagconv query 'select input, count(*) as n from log_packets group by 1' x.tar");
    assert_string_equal(rows_of(parse_csv(counts), "input,n"), "x.tar/a,5 x.tar/a-2,3");
    assert_int_equal(parse_csv(output_of("diagconv table x.tar/a-2 log_packets")).rows, 3);
    output_of(CONVERT "x.tar");
    assert_string_equal(index_of("input,folder"), "x.tar/a,x.tar/a x.tar/a-2,x.tar/a-2");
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

enum { MOST_FILES = 10, FOLDERS = 3, STEPS = 18, HISTORIES = IS_SANITIZED ? 4 : 16 };

struct history {
    uint64_t seed;
    int top; /* the logs lie in the folder in0, until that becomes in1, and so on */
    struct file {
        int log, seconds, folder, name;
        int first_second, packing;
        bool is_copy; /* of some of its log's records; the log's first file has them all */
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
    static const char *const packings[] = {"cat log", "gzip <log", "tar c log", "tar cz log"};
    write_file("log", records_of(file->log, file->first_second, file->seconds));
    output_of("%s >%s", packings[file->packing], path_of(self, file));
}

static void change_files(struct history *self)
{
    struct file *file = &self->files[draw(self, self->file_count)];
    const struct file before = *file;
    const int change = draw(self, 8);
    if (change <= 2 && self->file_count < MOST_FILES) { /* a new log, a copy, or a part */
        file = &self->files[self->file_count++];
        *file = (struct file){change ? before.log : self->log_count++,
                              before.seconds,
                              draw(self, FOLDERS),
                              self->name_count++,
                              before.first_second,
                              draw(self, 4),
                              change != 0};
        if (change == 2) {
            file->first_second += draw(self, file->seconds - file->first_second);
            file->seconds -= draw(self, file->seconds - file->first_second);
        }
        if (!change)
            file->first_second = 0;
        save(self, file);
    } else if (change <= 4 && !file->is_copy) { /* it grows, and may be packed anew */
        file->seconds += 1 + draw(self, 9);
        file->packing = draw(self, 2) ? file->packing : draw(self, 4);
        save(self, file);
    } else if (change <= 6) {
        file->folder = draw(self, FOLDERS);
        file->name = self->name_count++;
        output_of("mv %s %s", path_of(self, &before), path_of(self, file));
    } else {
        output_of("mv in%d in%d", self->top, self->top + 1);
        self->top++;
    }
}

static void convert_some(struct history *self)
{
    const struct file *first = &self->files[draw(self, self->file_count)];
    const struct file *second = &self->files[draw(self, self->file_count)];
    const char *folder = text_of("in%d/%d", self->top, first->folder);
    const char *ways[] = {
        path_of(self, first),
        folder,
        text_of("in%d", self->top),
        text_of("--merge-folders %s", folder),
        text_of("--merge %s", folder),
        text_of("--merge %s %s", path_of(self, first), path_of(self, second)),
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
        struct history self = {seed, 0, {{0, 9, 0, 0}, {1, 20, 0, 1}, {2, 3, 1, 2}}, 3, 3, 3};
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

RUN_TESTS(CASE(run_that_is_merged_again_tells_of_the_files_that_it_has_lost),
          CASE(same_packets_in_two_formats_both_count_but_with_a_word),
          CASE(logs_with_the_same_times_all_name_the_longest),
          CASE(slice_that_holds_a_middle_part_of_a_run_does_not_count_beside_it),
          CASE(rotated_logs_that_share_only_some_parts_say_what_is_missing),
          CASE(copy_is_found_wherever_it_and_its_whole_log_lie),
          CASE(log_that_starts_like_a_longer_one_from_a_pipe_is_taken_for_its_copy_with_a_word),
          CASE(undated_log_that_starts_like_one_that_is_gone_still_counts),
          CASE(members_of_one_name_are_told_apart),
          CASE(run_and_single_log_never_remove_each_other_when_a_file_is_overwritten),
          CASE(run_counts_in_place_of_a_part_that_was_converted_alone),
          CASE(earlier_copy_of_a_log_that_was_allocated_in_advance_counts_once),
          CASE(two_runs_of_the_same_files_count_once),
          CASE(runs_that_share_a_log_count_it_once_and_all_their_others),
          CASE(run_that_was_converted_twice_still_has_a_log_of_its_own),
          CASE(copy_that_was_taken_while_a_log_grew_is_in_no_total),
          CASE(log_that_grew_and_was_renamed_counts_once),
          CASE(log_that_grew_and_was_compressed_counts_once),
          CASE(copy_keeps_its_row_and_output_but_is_in_no_total),
          CASE(window_of_a_log_does_not_count_beside_whole_logs),
          CASE(namesake_of_a_deleted_folder_replaces_no_other_log),
          CASE(totals_after_a_random_history_are_those_of_a_fresh_conversion))
