#include "logs.h"
#include "program.h"

#include <jansson.h>

#define PIPELINE FIXTURE("pipeline.dlf")

/* See tests/plugins/recipes.c. Row N has `number` N, and 10 N in its last column. */
static void write_recipe(const char *path, const char *recipe)
{
    if (!exists("mine"))
        build_plugin("tests/plugins/recipes.c", "");
    write_text(path, text_of("RECIPE %s", recipe));
}

static struct run ask(const char *sql, const char *arguments)
{
    return run("mkdir -p mine; diagconv query --plugin-dir mine \"$(cat %s)\" %s",
               write_text("sql", sql), arguments);
}

static const char *answer_to(const char *sql, const char *arguments)
{
    return succeeded(ask(sql, arguments));
}

static void assert_fails(struct run result, int status, const char *cause)
{
    assert_contains(result.err, cause);
    assert_int_equal(result.status, status);
    assert_string_equal(result.out, "");
}

TEST(a_table_has_the_cells_of_its_csv_and_its_input)
{
    struct sheet spans = parse_csv(answer_to("SELECT * FROM spans", PIPELINE));
    assert_same_rows(spans, read_csv(FIXTURE("pipeline.spans.csv")));
    assert_string_equal(cell(spans, 0, "input"), PIPELINE);
}

TEST(numbers_compare_as_numbers_and_an_empty_cell_is_null)
{
    write_recipe("a", "jobs 12 cost ms good");
    assert_string_equal(answer_to("SELECT max(cost) m, count(empty) e, typeof(rounded) r, "
                                  "typeof(payload) p, typeof(time_utc) u FROM jobs",
                                  "a"),
                        "m,e,r,p,u\n110,0,real,blob,text\n");
}

TEST(tables_of_one_name_are_united_by_column_in_the_order_of_the_inputs)
{
    write_recipe("a", "jobs 20000 cost ms good");
    write_recipe("b", "jobs 2 weight kg good");
    write_recipe("c", "jobs 1 cost ms good");
    assert_string_equal(
        answer_to("SELECT input, cost, weight FROM jobs WHERE number < 2", "-j 3 a b c ./a"),
        "input,cost,weight\na,0,\na,10,\nb,,0\nb,,10\nc,0,\n");
}

TEST(zeros_of_both_signs_are_one_group_in_the_order_of_the_log)
{
    write_text("level.xml", "<layout table='levels' code='0x0D30'>"
                            "<field name='level' type='f32'/></layout>");
    struct bytes log = {0};
    for (uint64_t index = 0; index < 3; index++) {
        struct bytes level = {0};
        put_number(&level, index % 2 << 31, 4);
        put_bytes(&log, record(0x0D30, STAMP(index), level));
    }
    write_file("log", log);
    assert_string_equal(answer_to("SELECT level, group_concat(offset) o FROM levels GROUP BY level",
                                  "--layout level.xml log"),
                        "level,o\n0,\"0,16,32\"\n");
}

/* A query that only scans one table gets a quicker kind of table. A subquery puts an end to that.
 */
TEST(a_scan_of_one_table_answers_as_an_ordinary_table_does)
{
    static const char *const queries[][3] = {
        {"SELECT *, rowid FROM jobs", "", "b a c"},
        {"SELECT input, count(*), sum(cost), sum(weight), max(rowid) FROM jobs", "GROUP BY input",
         "b a c"},
        {"SELECT empty, input, group_concat(number) FROM jobs",
         "GROUP BY empty, input ORDER BY empty, input DESC", "a b c"},
        {"SELECT number, count(*), group_concat(input), min(payload) FROM jobs", "GROUP BY number",
         "a b c"},
        {"SELECT number % 7 n, avg(rounded), min(time_utc) FROM jobs", "GROUP BY n", "a b c"},
        {"SELECT DISTINCT event FROM spans", "", PIPELINE},
        {"SELECT thread, event, group_concat(packets), median(cycles) FROM spans",
         "GROUP BY event, thread", PIPELINE},
        {"SELECT duration_s, count(*) FROM spans", "GROUP BY 1 ORDER BY 2, 1", PIPELINE},
    };
    write_recipe("a", "jobs 60000 cost ms good");
    write_recipe("b", "jobs 2 weight kg good");
    write_recipe("c", "jobs 300 cost ms good");
    for (size_t index = 0; index < sizeof queries / sizeof *queries; index++) {
        const char *const *query = queries[index];
        assert_string_equal(
            answer_to(text_of("%s %s", query[0], query[1]), query[2]),
            answer_to(text_of("%s WHERE (SELECT 1) %s", query[0], query[1]), query[2]));
    }
}

TEST(a_computed_time_compares_by_time_and_other_text_as_text)
{
    /* The one message is of 2025-03-04T12:00:04.601210Z. */
    static const char *const truths[] = {
        "max(time_utc) < datetime(time_utc, '+1 second')",
        "(SELECT max(time_utc) t FROM signalling) < '2025-03-04 12:00:05'",
        "datetime(time_utc) BETWEEN '2025-03-04T12:00:00Z' AND '2025-03-04T12:00:05Z'",
        "date(time_utc) = '2025-03-04'",
        "time_utc = '2025-03-04 12:00:04.60121 UTC'",
        "time_utc < '2025-3-4 9:00 -04:00' AND time_utc > '2025-3-4 9:00'",
        "time_utc > '2025/03/04 12:00' AND time_utc < '2025/03/04 12:01'",
        "'2025-03-04/car.dlf' > '2025-03-04'"};
    for (size_t index = 0; index < DC_COUNT(truths); index++) {
        const char *sql = text_of("SELECT %s FROM signalling", truths[index]);
        const char *quote = strchr(truths[index], ',') ? "\"" : "";
        assert_string_equal(answer_to(sql, FIXTURE("modem.qmdl")),
                            text_of("%s%s%s\n1\n", quote, truths[index], quote));
    }
}

TEST(a_time_that_is_compared_with_a_number_is_told_of)
{
    static const char *const sides[] = {"time_utc", "unixepoch(time_utc)"};
    for (size_t index = 0; index < DC_COUNT(sides); index++) {
        const char *told =
            output_of("diagconv query 'SELECT 1 FROM signalling WHERE %s > 1741089600' %s 2>&1",
                      sides[index], FIXTURE("modem.qmdl"));
        assert_int_equal(strstr(told, "compared as text") != NULL, index == 0);
    }
}

TEST(a_log_that_cannot_be_unpacked_is_not_passed_over_like_a_note)
{
    output_of("mkdir logs && cp " FIXTURE(
        "pipeline.dlf") " logs && echo Rain. >logs/note && "
                        "gzip -nc logs/pipeline.dlf | head -c 12 >logs/cut.gz");
    const char *told = output_of("diagconv query 'SELECT 1' logs 2>&1; echo status $?");
    assert_contains(told, "logs/cut.gz: ");
    assert_contains(told, "status 1");
    assert_null(strstr(told, "logs/note"));
}

TEST(a_time_of_day_compares_by_its_time_in_any_spelling)
{
    /* SQLite's own calendar is the reference. */
    static const char *const spellings[] = {
        "datetime(t)", "strftime('%Y-%m-%dT%H:%M:%SZ', t)", "strftime('%Y-%m-%d %H:%M:%f', t)",
        "strftime('%Y-%m-%dT%H:%M:%S+05:30', t, '+330 minutes')",
        "strftime('%Y-%m-%d %H:%M:%S-0100', t, '-1 hour')"};
    write_recipe("a", "jobs 200 cost ms good");
    for (size_t index = 0; index < DC_COUNT(spellings); index++) {
        const char *sql = text_of("WITH bounds AS (SELECT %s bound, unixepoch(t) s FROM (SELECT "
                                  "substr(time_utc, 1, 19) t FROM jobs)) "
                                  "SELECT count(*) pairs, sum((time_utc >= bound) != "
                                  "(unixepoch(substr(time_utc, 1, 19)) >= s)) wrong "
                                  "FROM jobs, bounds WHERE s IS NOT NULL AND time_utc IS NOT NULL",
                                  spellings[index]);
        assert_string_equal(answer_to(sql, "a"), "pairs,wrong\n40000,0\n");
    }
}

TEST(temporary_files_go_into_tmpdir_or_tmp)
{
    write_recipe("a", "jobs 1 cost ms good");
    write_text("sql", "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 40) "
                      "SELECT randomblob(1000000) FROM n ORDER BY 1");
    /* The pipe is not read, so the query waits with its sorted rows. */
    assert_contains(
        output_of(
            "(env -u TMPDIR sh -c 'echo $$ >pid; exec diagconv query --plugin-dir mine "
            "\"$(cat sql)\" a' || true) | { head -c 1 >/dev/null; ls -l /proc/$(cat pid)/fd; }"),
        "-> /tmp/diagconv-");
}

TEST(formats_that_share_a_table_name_keep_their_tables_apart)
{
    assert_string_equal(answer_to("SELECT DISTINCT input FROM thread_summary UNION ALL "
                                  "SELECT DISTINCT input FROM tlp_thread_summary",
                                  FIXTURE("sysmontlp.bin") " " PIPELINE),
                        "input\n" PIPELINE "\n" FIXTURE("sysmontlp.bin") "\n");
}

TEST(logs_come_from_folders_archives_and_standard_input)
{
    output_of("mkdir in");
    write_recipe("in/a", "jobs 1 cost ms good");
    write_recipe("in/b", "jobs 2 cost ms good");
    write_text("in/notes.txt", "no log");
    output_of("tar czf day.tgz --sort=name in");
    assert_string_equal(
        answer_to("SELECT input, count(*) n FROM jobs GROUP BY 1", "-j 1 in day.tgz - < in/b"),
        "input,n\n'-,2\nday.tgz/in/a,1\nday.tgz/in/b,2\nin/a,1\nin/b,2\n");
    assert_string_equal(answer_to("SELECT input FROM jobs", "-j 1 day.tgz/in/b day.tgz/in/a"),
                        "input\nday.tgz/in/b\nday.tgz/in/b\nday.tgz/in/a\n");
}

TEST(the_window_applies_as_elsewhere)
{
    write_recipe("a", "jobs 100 cost ms good");
    const char *expected = answer_to("SELECT number FROM jobs WHERE time_s BETWEEN 0 AND 99", "a");
    assert_in_range(count_of(expected, "\n"), 2, 50);
    assert_string_equal(answer_to("SELECT number FROM jobs", "--window 0:99 a"), expected);
}

TEST(a_name_is_found_however_the_query_spells_it)
{
    static const char *const queries[] = {
        "select max(COST) x from JOBS",
        "\xEF\xBB\xBF-- it's a comment\nSELECT max([cost]) x FROM/* ' */`jobs`;\r\n",
        "SELECT max(j.\"cost\") x FROM (SELECT 1), main.'jobs' j",
        "WITH w(a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p) AS (SELECT * FROM (jobs)) SELECT max(p) x FROM w",
        "SELECT 10 * count(*) - 10 x FROM jobs",
    };
    write_recipe("a", "jobs 4 cost ms good");
    for (size_t index = 0; index < DC_COUNT(queries); index++)
        assert_string_equal(answer_to(queries[index], "a"), "x\n30\n");
}

TEST(a_natural_join_compares_the_columns_that_it_does_not_name)
{
    write_recipe("a", "jobs 4 cost ms good");
    assert_string_equal(answer_to("SELECT count(*) n FROM jobs NATURAL JOIN jobs b", "a"),
                        "n\n0\n"); /* as each row has a NULL */
}

static struct run ask_with_little_disk(const char *sql)
{
    return run("ulimit -f 64; diagconv query --plugin-dir mine '%s' a", sql);
}

TEST(rows_of_tables_that_the_query_does_not_name_are_not_kept)
{
    write_recipe("a", "jobs 100000 cost ms good");
    assert_string_equal(succeeded(ask_with_little_disk("SELECT count(*) jobs FROM tables")),
                        "jobs\n1\n");
    assert_fails(ask_with_little_disk("SELECT count(*) FROM jobs"), 1,
                 "cannot write a temporary file");
}

TEST(a_join_on_time_uses_an_index)
{
    assert_contains(answer_to("EXPLAIN QUERY PLAN SELECT (SELECT clock_mhz FROM markers "
                              "WHERE time_s <= start_s ORDER BY time_s DESC) FROM spans",
                              PIPELINE),
                    "markers by time");
}

TEST(median_and_percentile_follow_their_definitions)
{
    write_recipe("a", "jobs 1000 cost ms good");
    assert_string_equal(
        answer_to("SELECT median(-number) a, median(cost) b, median(nullif(number, 0)) c, "
                  "percentile(number, 0) d, percentile(number, 99.9) e, percentile(number, 100) f, "
                  "percentile(number / 4.0, 25.01) g, median(empty) h FROM jobs",
                  "a"),
        "a,b,c,d,e,f,g,h\n-499.5,4995,500,0,998,999,62.5,\n");
    assert_fails(ask("SELECT median(label) FROM jobs", "a"), 2, "only numbers");
    assert_fails(ask("SELECT percentile(cost, 101) FROM jobs", "a"), 2, "from 0 to 100");
    assert_fails(ask("SELECT percentile(cost, code % 2) FROM jobs", "a"), 2, "for all rows");
    assert_contains(ask("SELECT percentile(cost, 0.99) FROM jobs", "a").err, "write 99");
}

TEST(median_takes_more_values_than_its_memory_holds)
{
    write_recipe("a", "jobs 100003 cost ms good"); /* a prime, so this shuffles the numbers */
    assert_string_equal(answer_to("SELECT median(number * 7919 % 100003) m FROM jobs", "a"),
                        "m\n50001\n");
}

TEST(counters_of_64_bits_stay_exact_and_are_pointed_out)
{
    write_recipe("a", "jobs 5 cost ms good");
    struct run sorted = ask("SELECT edge FROM jobs ORDER BY edge", "a");
    assert_string_equal(succeeded(sorted), "edge\n0\n9007199254740993\n9223372036854775807\n"
                                           "9223372036854775808\n18446744073709551615\n");
    assert_contains(sorted.err, "arithmetic rounds them");
    assert_string_equal(
        answer_to("SELECT max(edge) a, median(edge) b, percentile(edge, 80) c FROM jobs",
                  "--json a"),
        "[\n{\"a\": 18446744073709551615, \"b\": 9223372036854775807, \"c\": "
        "9223372036854775808}\n]\n");
    assert_string_equal(ask("SELECT max(cost) FROM jobs", "a").err, "");
    assert_fails(ask("SELECT sum(edge) FROM jobs WHERE number IN (2, 4)", "a"), 2,
                 "integer overflow");
}

TEST(a_figure_has_the_decimals_of_its_column_unless_that_would_round_it)
{
    write_recipe("a", "jobs 1 cost ms good"); /* whose coarse_s is -2^39 ns */
    assert_string_equal(answer_to("SELECT coarse_s FROM jobs UNION ALL VALUES (2.5), (0.00000125) "
                                  "UNION ALL SELECT coarse_s FROM jobs WHERE 0",
                                  "a"),
                        "coarse_s\n-549.755\n2.500\n0.00000125\n");
    assert_string_equal(answer_to("SELECT 0.1 + 0.2 a, 6 / 2.0 b, 1e20 c, 1e999 d", "a"),
                        "a,b,c,d\n0.3,3.0,1e+20,\n");
}

TEST(a_code_is_a_number_that_prints_in_hex)
{
    write_recipe("a", "jobs 20 cost ms good");
    assert_string_equal(answer_to("SELECT code FROM jobs WHERE code = 0x10", "a"),
                        "code\n0x0010\n");
    assert_contains(ask("SELECT code FROM jobs WHERE code = '0x0010'", "a").err, "write 0xB0C0");
}

TEST(text_stays_text_in_csv_and_json)
{
    const char *sql = "SELECT \"select\" t, char(27) t FROM jobs WHERE number IN (1, 2)";
    write_recipe("a", "jobs 3 cost ms good");
    assert_string_equal(answer_to(sql, "a"), "t,t\n'=1+1,\\x1B\n\"a \"\"b\"\",\n\t'c'\",\\x1B\n");
    json_t *list = json_loads(answer_to(sql, "--json a"), JSON_REJECT_DUPLICATES, NULL);
    json_t *expected = json_pack("[{ssss}{ssss}]", "t", "=1+1", "t:2", "\\x1B", "t",
                                 "a \"b\",\n\t'c'", "t:2", "\\x1B");
    assert_true(json_equal(list, expected));
    json_decref(list);
    json_decref(expected);
    assert_string_equal(answer_to("SELECT 1 WHERE 0", "--json a"), "[\n]\n");
}

static const char *on_terminal(const char *option)
{
    return output_of("script -qec 'diagconv query \"$(cat sql)\" " PIPELINE " %s' /dev/null "
                     "</dev/null | tr -d '\\r'",
                     option);
}

TEST(a_terminal_gets_aligned_columns_unless_csv_is_asked_for)
{
    write_text("sql",
               "SELECT '漢字' name, 5 n, NULL z UNION ALL VALUES ('a' || char(10), 1234, 'x')");
    assert_string_equal(on_terminal(""), "name     n  z\n"
                                         "----  ----  -\n"
                                         "漢字     5\n"
                                         "a\\n   1234  x\n");
    assert_contains(on_terminal("--csv"), "name,n,z\n");
}

TEST(a_terminal_gets_only_the_start_of_a_huge_value)
{
    write_text("sql", "SELECT zeroblob(5000) z");
    assert_contains(on_terminal(""), text_of("-\n%08192d…\n", 0));
    assert_contains(on_terminal("--csv"), text_of("z\n%010000d\n", 0));
}

TEST(schema_lists_tables_columns_units_and_descriptions)
{
    write_recipe("a", "jobs 1 cost ms good");
    const char *schema = output_of("diagconv query --schema --plugin-dir mine a " PIPELINE);
    assert_contains(schema, "\njobs,,events,,\njobs,input,text,,The log that the row came from.\n"
                            "jobs,number,uint,,Counts the rows.\n");
    assert_contains(schema, "\njobs,cost,uint,ms,\n");
    assert_contains(schema, "\nspans,duration_s,seconds,s,");
}

TEST(a_users_names_win_over_ours)
{
    write_recipe("a", "problems 2 input ms good");
    write_recipe("b", "sqlite_master 3 rowid ms good");
    assert_string_equal(answer_to("SELECT diagconv_input d, max(input) i, (SELECT count(*) FROM "
                                  "diagconv_problems) p, (SELECT max(rowid) FROM "
                                  "diagconv_sqlite_master) r FROM problems",
                                  "a b"),
                        "d,i,p,r\na,10,0,20\n");
}

TEST(a_file_name_stays_text)
{
    write_recipe("x');DROP TABLE jobs;--\x1B\xFF", "jobs 1 cost ms good");
    assert_string_equal(answer_to("SELECT input FROM jobs", "x*"),
                        "input\n\"x');DROP TABLE jobs;--\\x1B\\xFF\"\n");
}

TEST(a_faulty_query_gets_the_cause_and_the_tables)
{
    static const char *const faults[][2] = {
        {"SELEC 1", "near \"SELEC\": syntax error"},
        {"SELECT * FROM job", "no such table: job"},
        {"SELECT \"cots\" FROM jobs", "no such column: cots"},
        {"SELECT 'open", "unrecognized token"},
        {" -- nothing", "it is empty"},
        {"SELECT * FROM jobs WHERE cost > $limit", "nothing gives a value"},
    };
    write_recipe("a", "jobs 1 cost ms good");
    for (size_t index = 0; index < DC_COUNT(faults); index++) {
        struct run result = ask(faults[index][0], "a");
        assert_int_equal(result.status, 2);
        assert_string_equal(result.out, "");
        assert_contains(result.err, faults[index][1]);
        assert_contains(result.err, ": columns, jobs, problems, tables\n");
    }
    assert_fails(run("diagconv query 'SELECT 1'"), 2, "usage");
    assert_fails(ask("SELECT 1", "--csv --json a"), 2, "not both");
}

TEST(a_query_only_reads)
{
    static const char *const queries[] = {
        "ATTACH 'made' AS other",
        "VACUUM INTO 'made'",
        "DELETE FROM jobs",
        "DELETE FROM jobs RETURNING 1",
        "CREATE TEMP TABLE t (a)",
        "PRAGMA temp_store_directory = '.'",
        "SAVEPOINT s",
        "SELECT 1; ATTACH 'made' AS other",
        "SELECT 1; SELECT 2",
        "SELECT LOAD_EXTENSION('./mine/plugin.so')",
    };
    write_recipe("a", "jobs 1 cost ms good");
    for (size_t index = 0; index < DC_COUNT(queries); index++) {
        struct run result = ask(queries[index], "a");
        assert_int_equal(result.status, 2);
        assert_contains(result.err, "a query only reads");
        assert_false(exists("made"));
    }
    assert_string_equal(answer_to("SELECT sum(value) s FROM json_each('[1, 2]')", "a"), "s\n3\n");
}

TEST(a_failed_input_is_named_and_leaves_no_row_in_the_partial_result)
{
    write_recipe("a", "jobs 1 cost ms good");
    write_recipe("b", "jobs 5000 cost ms crash");
    write_recipe("c", "jobs 5000 cost ms fail");
    write_recipe("d", "jobs 2 cost ms good");
    output_of("tar cf all.tar a b c d");
    struct run result = ask("SELECT input, count(*) n FROM jobs GROUP BY 1", "-j 1 all.tar gone");
    assert_int_equal(result.status, 1);
    assert_string_equal(result.out, "input,n\nall.tar/a,1\nall.tar/d,2\n");
    assert_contains(result.err, "all.tar/b: plugin recipes crashed");
    assert_contains(result.err, "the recipe says to fail");
    assert_contains(result.err, "gone: ");
    assert_contains(result.err, "the result is partial: it lacks 3 of 5 inputs");

    result = ask("SELECT count(*) FROM jobs", "b");
    assert_int_equal(result.status, 1);
    assert_string_equal(result.out, "");
    assert_contains(result.err, "no input could be read");
}

TEST(a_column_is_never_united_with_one_in_another_unit)
{
    write_recipe("a", "jobs 2 cost ms good");
    write_recipe("b", "jobs 3 cost s good");
    struct run result = ask("SELECT sum(cost) s FROM jobs", "a b");
    assert_int_equal(result.status, 1);
    assert_string_equal(result.out, "s\n10\n");
    assert_contains(result.err, "b: its jobs.cost is in s, but that of an earlier log is in ms");
    assert_string_equal(answer_to("SELECT count(*) n FROM jobs", "a b"), "n\n5\n");
}

TEST(damage_is_told_and_is_a_table)
{
    struct bytes log = read_file(PIPELINE);
    put(&log, "\x40\0\1", 3);
    write_file("cut", log);
    const char *sql = "SELECT input, bytes, first_offsets o FROM problems WHERE is_damage";
    struct run result = ask(sql, "cut");
    assert_string_equal(succeeded(result), text_of("input,bytes,o\ncut,3,%zu\n", log.length - 3));
    assert_contains(result.err, "diagconv: cut: ");
    struct run strict = ask(sql, "--strict cut");
    assert_int_equal(strict.status, 1);
    assert_string_equal(strict.out, result.out);
}

TEST(times_of_unrelated_logs_are_not_joined_in_silence)
{
    assert_contains(ask("SELECT count(*) FROM spans JOIN samples ON time_s = start_s",
                        PIPELINE " " FIXTURE("sysmon.bin"))
                        .err,
                    "--merge");
    assert_string_equal(
        ask("SELECT count(*) FROM spans JOIN markers ON time_s = start_s", PIPELINE).err, "");
}

TEST(a_merged_run_has_one_clock_and_names_the_log_of_each_row_and_problem)
{
    /* fixtures/generator/camera.py starts the markers 40 ms after sysMon. */
    struct bytes log = read_file(FIXTURE("camera.dlf"));
    put(&log, "\x40\0\1", 3);
    write_file("cut", log);
    struct run result =
        ask("SELECT input, min(time_s) t, (SELECT group_concat(input) FROM problems "
            "WHERE bytes = 3) p FROM markers",
            "--merge cut gone " FIXTURE("camera_sysmon.bin"));
    assert_string_equal(result.out, "input,t,p\ncut,0.04,cut\n");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "the result is partial: it lacks 1 of 3 inputs");
    assert_contains(output_of("diagconv query --schema --merge cut"), "\nspans,input,text,");
}

TEST(a_table_that_no_input_has_is_empty_and_said_to_be)
{
    static const char *const tables[] = {"signalling", "procedures",  "cell_measurements",
                                         "peaks",      "flows",       "flow_summary",
                                         "call_tree",  "raw_samples", "tlp_thread_summary"};
    write_recipe("a", "jobs 1 cost ms good");
    for (size_t index = 0; index < DC_COUNT(tables); index++) {
        struct run result = ask(
            text_of(
                "SELECT count(input) n, (SELECT max(activity) FROM (SELECT 2 activity)) a FROM %s",
                tables[index]),
            "a");
        assert_int_equal(result.status, 0);
        assert_string_equal(result.out, "n,a\n0,2\n");
        assert_string_equal(
            result.err,
            text_of("diagconv: no input has the table %s, so it is empty\n", tables[index]));
    }
}

TEST(a_query_that_needs_too_much_memory_is_stopped)
{
    assert_fails(ask("SELECT length(zeroblob(9000000))", PIPELINE), 2, "up to 8 MB");
    const char *sql = "SELECT max(x)";
    for (int count = 0; count < 40; count++)
        sql = text_of("%s, max(x || %d)", sql, count);
    assert_fails(ask(text_of("%s FROM (SELECT hex(zeroblob(3000000)) x)", sql), PIPELINE), 1,
                 "may take 128 MB");
}

TEST(a_reader_that_stops_early_ends_an_endless_query)
{
    struct run result =
        run("diagconv query 'WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 "
            "FROM r) SELECT n FROM r' " PIPELINE " | head -2");
    assert_string_equal(result.out, "n\n1\n");
    assert_string_equal(result.err, "");
}

RUN_TESTS(CASE(a_table_has_the_cells_of_its_csv_and_its_input),
          CASE(numbers_compare_as_numbers_and_an_empty_cell_is_null),
          CASE(tables_of_one_name_are_united_by_column_in_the_order_of_the_inputs),
          CASE(formats_that_share_a_table_name_keep_their_tables_apart),
          CASE(logs_come_from_folders_archives_and_standard_input),
          CASE(the_window_applies_as_elsewhere), CASE(a_name_is_found_however_the_query_spells_it),
          CASE(a_natural_join_compares_the_columns_that_it_does_not_name),
          CASE(rows_of_tables_that_the_query_does_not_name_are_not_kept),
          CASE(a_join_on_time_uses_an_index),
          CASE(zeros_of_both_signs_are_one_group_in_the_order_of_the_log),
          CASE(a_scan_of_one_table_answers_as_an_ordinary_table_does),
          CASE(median_and_percentile_follow_their_definitions),
          CASE(median_takes_more_values_than_its_memory_holds),
          CASE(counters_of_64_bits_stay_exact_and_are_pointed_out),
          CASE(a_figure_has_the_decimals_of_its_column_unless_that_would_round_it),
          CASE(a_code_is_a_number_that_prints_in_hex), CASE(text_stays_text_in_csv_and_json),
          CASE(a_terminal_gets_aligned_columns_unless_csv_is_asked_for),
          CASE(a_terminal_gets_only_the_start_of_a_huge_value),
          CASE(schema_lists_tables_columns_units_and_descriptions),
          CASE(a_users_names_win_over_ours), CASE(a_file_name_stays_text),
          CASE(a_faulty_query_gets_the_cause_and_the_tables), CASE(a_query_only_reads),
          CASE(a_time_of_day_compares_by_its_time_in_any_spelling),
          CASE(a_computed_time_compares_by_time_and_other_text_as_text),
          CASE(a_time_that_is_compared_with_a_number_is_told_of),
          CASE(a_log_that_cannot_be_unpacked_is_not_passed_over_like_a_note),
          CASE(temporary_files_go_into_tmpdir_or_tmp),
          CASE(a_failed_input_is_named_and_leaves_no_row_in_the_partial_result),
          CASE(a_column_is_never_united_with_one_in_another_unit),
          CASE(damage_is_told_and_is_a_table),
          CASE(times_of_unrelated_logs_are_not_joined_in_silence),
          CASE(a_merged_run_has_one_clock_and_names_the_log_of_each_row_and_problem),
          CASE(a_table_that_no_input_has_is_empty_and_said_to_be),
          CASE(a_query_that_needs_too_much_memory_is_stopped),
          CASE(a_reader_that_stops_early_ends_an_endless_query))
