/* Holds the manual to the product: runs the commands of its guides, and follows its links.
 *
 * A block of `sh` must succeed. In a block of `console`, a command that follows "$ " is run on a
 * terminal, and must print the lines below it, where "..." stands for any lines. Those answers
 * follow from what fixtures/generator and examples/workload put into the logs. */
#include "program.h"

#include <ctype.h>
#include <stdio.h>
#include <unistd.h>

#define PROMPT "$ "
#define ANY_LINES "...\n"

static char *text_between(const char *start, const char *end)
{
    return text_of("%.*s", (int)(end - start), start);
}

static const char *find_or_end(const char *text, const char *part)
{
    const char *found = strstr(text, part);
    return found ? found : text + strlen(text);
}

static const char *next_line(const char *text)
{
    text = find_or_end(text, "\n");
    return text + (*text != '\0');
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* ---- Commands ---- */

/* A command ends with the first line that ends outside its double quotes. */
static const char *end_of_command(const char *text)
{
    for (bool is_quoted = false; *text && (is_quoted || *text != '\n'); text++)
        is_quoted ^= *text == '"';
    return next_line(text);
}

static bool is_as_shown(const char *printed, const char *shown)
{
    for (bool may_skip = false; *shown;) {
        const char *gap = find_or_end(shown, ANY_LINES);
        const char *lines = text_between(shown, gap);
        while (may_skip && *printed && !starts_with(printed, lines))
            printed = next_line(printed);
        if (!starts_with(printed, lines))
            return false;
        printed += strlen(lines);
        may_skip = *gap != '\0';
        shown = next_line(gap);
        if (may_skip && !*shown)
            return true;
    }
    return !*printed;
}

static void check_answer(const char *block)
{
    assert_true(starts_with(block, PROMPT));
    const char *shown = end_of_command(block);
    write_text("command", text_between(block + strlen(PROMPT), shown));
    int status = run("script -qec 'sh command' /dev/null >printed").status;
    const char *printed = output_of("tr -d '\\r' <printed");
    if (status == 0 && is_as_shown(printed, shown))
        return;
    /* cmocka would cut so long a message. */
    fprintf(stderr, "The manual shows\n%s\nbut it exited with %d and printed\n%s", block, status,
            printed);
    give_up("an answer is not as the manual shows it");
}

/* Returns the number of answers that were checked. */
static size_t follow(const char *page, bool runs_scripts)
{
    size_t answers = 0;
    output_of("for each in fixtures examples scripts; do ln -sfn '%s'/$each; done", SOURCE_FOLDER);
    const char *text = read_text(text_of("%s/%s", SOURCE_FOLDER, page));
    for (const char *fence = text; (fence = strstr(fence, "```"));) {
        const char *end = find_or_end(next_line(fence), "```");
        const char *block = text_between(next_line(fence), end);
        if (starts_with(fence, "```console\n")) {
            check_answer(block);
            answers++;
        } else if (runs_scripts && starts_with(fence, "```sh\n")) {
            output_of("set -e\n%s", block);
        }
        fence = next_line(end);
    }
    return answers;
}

TEST(only_dots_let_an_answer_leave_lines_out)
{
    assert_true(is_as_shown("a\nb\nc\nd\n", "a\n...\nc\n...\n"));
    assert_true(is_as_shown("a\nb\n", "...\nb\n"));
    assert_false(is_as_shown("a\nb\n", "a\n"));
    assert_false(is_as_shown("a\nb\n", "b\n"));
    assert_false(is_as_shown("a\n12\n", "...\n2\n"));
    assert_false(is_as_shown("a\nb\n", "...\nb\n...\na\n...\n"));
}

TEST(guide_finds_the_hot_spot_and_proves_the_gain)
{
    assert_int_equal(follow("docs/guides/hot-spot.md", true), 5);
    /* The log that the reader records is cheaper too, whichever Clang built it. */
    assert_int_equal(
        run("diagconv compare out/faster.dlf fixtures/stages.dlf --fail-above 5").status, 1);
}

TEST(guide_explains_the_load_peak)
{
    assert_int_equal(follow("docs/guides/load-peak.md", true), 3);
    output_of("test -s out/merged/report.html");
}

TEST(guide_finds_the_failing_phone)
{
    assert_int_equal(follow("docs/guides/failing-phone.md", true), 4);
    output_of("test -s out/field.zip/phone-4/modem.qmdl/report.html");
    output_of("test -s phone-4/modem.qmdl/signalling.pcapng");
}

TEST(each_question_in_sql_has_the_answer_that_it_shows)
{
    assert_true(follow("docs/questions.md", false) >= 12);
}

/* The README's blocks of `sh` would build the project and run these very tests. */
TEST(other_pages_show_true_answers)
{
    assert_int_equal(follow("README.md", false), 1);
    assert_int_equal(follow("docs/damage.md", false), 1);
}

/* ---- Links ---- */

/* As GitHub and GitLab make it: "A firmware's own markers" is a-firmwares-own-markers. */
static const char *anchor_of(const char *heading)
{
    char *anchor = scratch((size_t)(next_line(heading) - heading) + 1);
    char *end = anchor;
    for (heading += strspn(heading, "# "); *heading && *heading != '\n'; heading++) {
        if (isalnum((unsigned char)*heading) || strchr("_- ", *heading))
            *end++ = (char)(*heading == ' ' ? '-' : tolower((unsigned char)*heading));
    }
    return anchor;
}

static bool has_anchor(const char *path, const char *anchor)
{
    for (const char *line = read_text(path); *line; line = next_line(line)) {
        if (*line == '#' && strcmp(anchor_of(line), anchor) == 0)
            return true;
    }
    return false;
}

static bool leads_somewhere(const char *page, const char *link)
{
    const char *hash = find_or_end(link, "#");
    const char *folder = text_between(page, strrchr(page, '/'));
    const char *path = hash == link ? page : text_of("%s/%s", folder, text_between(link, hash));
    return access(path, F_OK) == 0 && (!*hash || has_anchor(path, hash + 1));
}

static const char *pages_below(const char *folder, const char *names)
{
    return output_of("cd '%s' && find %s -name '*.md'", folder, names);
}

static const char *broken_links_below(const char *folder)
{
    const char *broken = "";
    for (const char *name = pages_below(folder, "."); *name; name = next_line(name)) {
        const char *page = text_of("%s/%s", folder, text_between(name, strchr(name, '\n')));
        for (const char *at = read_text(page); (at = strstr(at, "]("));) {
            at += strlen("](");
            const char *link = text_between(at, find_or_end(at, ")"));
            if (!starts_with(link, "https://") && !leads_somewhere(page, link))
                broken = text_of("%s%s: %s\n", broken, page, link);
        }
    }
    return broken;
}

/* The installed pages lie as they do in a checkout, so their links then hold there too. */
TEST(every_link_of_the_installed_manual_leads_to_a_file_and_its_heading)
{
    output_of("cmake --install '%s/..' --component manual --prefix \"$PWD\"", PROGRAM_FOLDER);
    output_of("test -s share/doc/diagconv/docs/usage.md");
    assert_string_equal(broken_links_below("share/doc/diagconv"), "");
}

TEST(readme_lists_every_page)
{
    const char *readme = read_text(SOURCE_FOLDER "/README.md");
    for (const char *name = pages_below(SOURCE_FOLDER, "docs"); *name; name = next_line(name))
        assert_contains(readme, text_of("](%s)", text_between(name, strchr(name, '\n'))));
}

/* ---- Options ---- */

TEST(usage_and_the_man_page_name_every_command_option_and_output)
{
    output_of("diagconv --help | sed -n '/^Examples/q; s/^  \\(-., \\)\\?\\([a-z-]*\\).*/\\2/p'"
              ">words && grep -qx -- --follow words && grep -qx trend words");
    output_of("sed 's/\\\\f[BIR]//g; s/\\\\-/-/g' '%s/packaging/diagconv.1' >man", SOURCE_FOLDER);
    assert_string_equal(output_of("for page in man '%s/docs/usage.md'; do while read -r word; do "
                                  "grep -qw -- $word \"$page\" || echo $page lacks $word; "
                                  "done <words; done",
                                  SOURCE_FOLDER),
                        "");
}

RUN_TESTS(CASE(only_dots_let_an_answer_leave_lines_out),
          CASE(guide_finds_the_hot_spot_and_proves_the_gain), CASE(guide_explains_the_load_peak),
          CASE(guide_finds_the_failing_phone),
          CASE(each_question_in_sql_has_the_answer_that_it_shows),
          CASE(other_pages_show_true_answers),
          CASE(every_link_of_the_installed_manual_leads_to_a_file_and_its_heading),
          CASE(readme_lists_every_page),
          CASE(usage_and_the_man_page_name_every_command_option_and_output))
