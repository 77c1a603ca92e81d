/* Archives and compressed logs, made by the usual programs. */
#include "logs.h"
#include "program.h"

#include <stdlib.h>

static void write_logs(void)
{
    output_of("mkdir d");
    write_file("a.dlf", plain_records(3));
    write_file("d/b.dlf", plain_records(5));
    write_text("notes.txt", "Drove along the river.\n");
}

/* Of about `bytes`, which do not compress. */
static struct bytes noisy_log(uint64_t seed, size_t bytes)
{
    struct bytes log = {0};
    for (uint64_t step = 0; log.length < bytes; step++) {
        struct bytes payload = {0};
        put_noise(&payload, &seed, 88);
        put_bytes(&log, record(0xB0C0, STAMP(step), payload));
    }
    return log;
}

TEST(every_container_gives_its_members_from_a_file_or_a_pipe)
{
    static const char *const packers[] = {
        "tar cf x",         "tar czf x",        "tar cJf x",    "tar cjf x",
        "tar --zstd -cf x", "tar -H pax -cf x", "zip -q x.zip", "zip -q -0 x.zip",
        "7z a -t7z x.zip",  "tar -H v7 -cf x",
    };
    write_logs();
    for (size_t index = 0; index < DC_COUNT(packers); index++) {
        output_of("rm -rf x out; %s a.dlf d/b.dlf notes.txt; mv x.zip x; true", packers[index]);
        output_of("cat x | diagconv convert x - -o out --strict");
        assert_string_equal(index_of("folder,status,rows"),
                            "stdin/a.dlf,converted,4 stdin/d/b.dlf,converted,6 ,not a log, "
                            "x/a.dlf,converted,4 x/d/b.dlf,converted,6 ,not a log,");
    }
}

TEST(archives_nest_and_members_are_known_by_content)
{
    write_logs();
    output_of("xz <a.dlf >photo.jpg && 7z a 1.7z photo.jpg d && zstd -q 1.7z && "
              "zip -q 2.zip 1.7z.zst notes.txt && mkdir in && tar cjf in/3.dlf 2.zip");
    output_of("diagconv convert in -o out --strict");
    assert_string_equal(index_of("input,status,rows"),
                        "in/3.dlf/2.zip/1.7z.zst/d/b.dlf,converted,6 "
                        "in/3.dlf/2.zip/1.7z.zst/photo.jpg,converted,4 "
                        "in/3.dlf/2.zip/notes.txt,not a log,");
    assert_string_equal(read_text("out/in/3.dlf/2.zip/1.7z.zst/d/b.dlf/log_packets.csv"),
                        output_of("diagconv table d/b.dlf log_packets"));
}

TEST(info_and_table_take_a_compressed_log_or_a_member)
{
    static const char *const compressors[] = {"gzip", "xz", "bzip2", "zstd", "pzstd -q"};
    write_logs();
    for (size_t index = 0; index < DC_COUNT(compressors); index++) {
        output_of("for log in a.dlf d/b.dlf; do %s <$log; done >x", compressors[index]);
        assert_int_equal(parse_csv(output_of("diagconv table x log_packets --strict")).rows, 8);
        assert_contains(output_of("diagconv info - <x"), "dlf, 160 bytes");
    }
    output_of("zip -q one.zip notes.txt a.dlf; zip -q none.zip notes.txt; tar czf two a.dlf d");
    assert_contains(output_of("diagconv info one.zip"), "dlf, 60 bytes");
    assert_contains(output_of("diagconv info two/d/b.dlf"), "dlf, 100 bytes");
    assert_contains(output_of("diagconv convert two/d/b.dlf -o out"), "out/b.dlf: dlf, 6 rows");
    assert_refused(run("diagconv info two"), 1, "several logs: name one, such as two/a.dlf");
    assert_refused(run("diagconv info none.zip"), 1, "holds no log");
    assert_refused(run("diagconv info two/c.dlf"), 1, "two holds no such member");
}

TEST(log_that_starts_with_zeros_or_ends_like_a_zip_is_no_archive)
{
    write_logs();
    output_of("zip -q x.zip notes.txt; (head -c 2048 /dev/zero; cat d/b.dlf x.zip) >log");
    assert_int_equal(parse_csv(output_of("diagconv table log log_packets")).rows, 5);
}

TEST(no_name_leads_out_of_the_output_folder)
{
    static const char *const names[][2] = {
        {"../../up.dlf", "__/__/up.dlf"},
        {"/root.dlf", "root.dlf"},
        {"a/../../b.dlf", "a/__/__/b.dlf"},
        {"..\\\\..\\\\c.dlf", "___.._c.dlf"},
        {"\033[2J\xFF\t.dlf", "_[2J__.dlf"},
        {"..", "__-2"},
        {"log", "log"},
        {"log/report.html", "log-2/report.html"},
    };
    write_logs();
    for (size_t index = 0; index < DC_COUNT(names); index++)
        output_of("tar rPf x --transform 's|.*|%s|' a.dlf", names[index][0]);
    output_of("tar rf x --transform 's|.*|%0300d|' a.dlf", 7);
    output_of("tar rf x --transform \"s|^|$(yes dir | head -n 2000 | tr '\\n' /)|\" a.dlf");
    output_of("mkdir -p deep/down && mv x deep/down");
    assert_lacks(output_of("cd deep/down && diagconv convert x -o out"), "\033");
    for (size_t index = 0; index < DC_COUNT(names); index++)
        assert_true(exists(text_of("deep/down/out/x/%s/manifest.json", names[index][1])));
    assert_string_equal(output_of("find deep -name manifest.json | cut -c 1-16 | uniq -c | xargs"),
                        "10 deep/down/out/x/\n");
}

TEST(links_in_archives_are_listed_and_not_followed)
{
    write_logs();
    output_of("mkdir target && ln -s $PWD/target link && ln -s $PWD/a.dlf to.dlf && ln a.dlf hard");
    output_of("tar cf x link to.dlf a.dlf hard && tar rf x --transform 's|^d|link|' d/b.dlf && "
              "zip -qy y.zip to.dlf && diagconv convert x y.zip -o out");
    assert_string_equal(index_of("input,status"),
                        "x/a.dlf,converted x/hard,not a log x/link,not a log "
                        "x/link/b.dlf,converted x/to.dlf,not a log y.zip/to.dlf,not a log");
    assert_int_equal(count_of(index_of("note"), "it is a link"), 4);
    assert_string_equal(output_of("find target out -type l -o -path 'target/*'"), "");
}

TEST(namesakes_all_survive_even_where_case_does_not_count)
{
    write_logs();
    output_of("tar cf x a.dlf && for name in a.dlf A.DLF É.dlf é.dlf; do "
              "tar rf x --transform \"s|.*|$name|\" d/b.dlf; done; diagconv convert x -o out");
    assert_string_equal(index_of("folder,rows"),
                        "x/A.DLF-3,6 x/a.dlf,4 x/a.dlf-2,6 x/É.dlf,6 x/é.dlf-2,6");
}

TEST(names_in_zip_and_7z_keep_their_letters_in_any_locale)
{
    write_file("Fahrt_über.dlf", plain_records(3));
    output_of("export LC_ALL=C.UTF-8; zip -q x.zip F*; 7z a y.7z F*");
    output_of("LC_ALL=C diagconv convert x.zip y.7z -o out");
    assert_string_equal(index_of("folder"), "x.zip/Fahrt_über.dlf y.7z/Fahrt_über.dlf");
}

TEST(cut_off_archive_gives_what_lies_before_the_cut)
{
    static const char *const packers[] = {"tar cf x", "tar czf x", "tar cJf x", "zip -q x.zip",
                                          "zip -q -0 x.zip"};
    write_file("1", plain_records(3));
    write_file("2", noisy_log(1, 20000));
    write_file("3", noisy_log(2, 20000));
    for (size_t index = 0; index < DC_COUNT(packers); index++) {
        output_of("rm -rf x out; %s 1 2 3; mv x.zip x; truncate -s 12000 x", packers[index]);
        struct run result = run("diagconv convert x -o out");
        assert_int_equal(result.status, 0);
        assert_contains(result.err, "cut off at offset 12000");
        assert_string_equal(index_of("input,status"), "x,damaged x/1,converted x/2,damaged");
        assert_in_range(read_csv("out/x/2/log_packets.csv").rows, 100, 130);
        assert_int_equal(run("diagconv convert x -o out --strict").status, 1);
    }
}

TEST(cut_between_members_or_after_a_stored_zip_is_told)
{
    write_logs();
    output_of("tar cf x a.dlf d/b.dlf && truncate -s 1024 x && zip -q inner.zip d/b.dlf && "
              "zip -q -0 y.zip a.dlf inner.zip && truncate -s -100 y.zip && "
              "7z a z.7z a.dlf && truncate -s -10 z.7z");
    assert_int_equal(run("diagconv convert x y.zip z.7z -o out").status, 1);
    assert_string_equal(index_of("input,status"),
                        "x,damaged x/a.dlf,converted y.zip/a.dlf,converted "
                        "y.zip/inner.zip/d/b.dlf,converted z.7z,failed");
}

TEST(cut_off_gzip_gives_each_record_that_gzip_recovers)
{
    write_file("log", noisy_log(1, 30000));
    output_of("gzip log && truncate -s 20000 log.gz");
    size_t bytes = strtoul(output_of("gzip -dc log.gz | wc -c"), NULL, 10);
    assert_int_equal(parse_csv(output_of("diagconv table log.gz log_packets")).rows, bytes / 100);
    assert_contains(output_of("diagconv info log.gz"), "gzip data is cut off at offset 20000");
}

TEST(wrong_checksum_is_damage_and_spares_later_members)
{
    write_file("1", noisy_log(1, 20000));
    write_file("2", plain_records(3));
    output_of(
        "gzip <1 >x && zip -q -0 y.zip 1 2 && zip -q z.zip 1 2 && for file in x y.zip z.zip; do "
        "printf CHANGED | dd of=$file bs=1 seek=5050 conv=notrunc; done");
    output_of("diagconv convert x y.zip z.zip -o out");
    assert_string_equal(index_of("input,status"), "x,damaged y.zip/1,damaged y.zip/2,converted "
                                                  "z.zip/1,damaged z.zip/2,converted");
    assert_int_equal(count_of(index_of("note"), "damaged_container: 1"), 3);
}

TEST(damaged_tar_header_costs_its_member_alone)
{
    write_logs();
    output_of("tar cf x a.dlf notes.txt d/b.dlf && printf X | dd of=x bs=1 seek=1030 conv=notrunc");
    output_of("diagconv convert x -o out");
    assert_string_equal(index_of("input,status"),
                        "x,damaged x/a.dlf,converted x/d/b.dlf,converted");
}

TEST(sparse_member_and_joined_tars_are_read_whole)
{
    write_logs();
    output_of(
        "cp a.dlf holes && truncate -s 1M holes && cat d/b.dlf >>holes && truncate -s 2M holes");
    output_of("tar cSf x holes && tar cf - a.dlf >>x && diagconv convert x -o out");
    assert_string_equal(index_of("input,bytes,rows"), "x/a.dlf,60,4 x/holes,2097152,9");
}

TEST(encrypted_members_are_named_as_such)
{
    write_logs();
    output_of("zip -q -P secret x.zip a.dlf && zip -q x.zip d/b.dlf && 7z a -psecret y.7z a.dlf && "
              "7z a -psecret -mhe z.7z a.dlf && 7z a -psecret -mem=AES256 w.zip a.dlf");
    struct run result = run("diagconv convert w.zip x.zip y.7z z.7z -o out");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "x.zip/a.dlf: it is encrypted");
    assert_string_equal(index_of("input,status"), "w.zip/a.dlf,failed x.zip/a.dlf,failed "
                                                  "x.zip/d/b.dlf,converted y.7z/a.dlf,failed "
                                                  "z.7z,failed");
    assert_int_equal(count_of(index_of("note"), "is encrypted"), 4);
}

TEST(deflate64_zip_is_converted_or_fails_with_advice)
{
    write_logs();
    write_file("a.dlf", noisy_log(1, 50000));
    write_file("d/b.dlf", plain_records(5000));
    output_of("cat a.dlf a.dlf >twice && 7z a -mm=Deflate64 x.zip d twice && gzip <x.zip >y");
    assert_int_equal(count_of(output_of("7z l -slt x.zip"), "Method = Deflate64"), 2);
    assert_string_equal(run("diagconv convert x.zip y -o out").err, "");
    assert_string_equal(index_of("input,rows"),
                        "x.zip/d/b.dlf,5001 x.zip/twice,1001 y/d/b.dlf,5001 y/twice,1001");
    assert_string_equal(read_text("out/y/twice/log_packets.csv"),
                        output_of("diagconv table twice log_packets"));
    struct run cut = run("head -c 30000 x.zip >cut; diagconv convert cut -o out");
    assert_int_equal(cut.status, 1);
    assert_contains(cut.err, "unpack it with 7-Zip");
    output_of("printf CHANGED | dd of=x.zip bs=1 seek=40000 conv=notrunc");
    assert_int_equal(run("diagconv convert x.zip -o out --strict").status, 1);
}

TEST(split_archive_is_joined_or_names_the_missing_part)
{
    write_file("1", noisy_log(1, 100000));
    write_file("2", noisy_log(2, 60000));
    output_of("mkdir in && zip -q -s 64k in/x.zip 1 2 && 7z a -v64k in/y.zip 1 2 && 7z a -v64k "
              "in/z.7z 1 2");
    output_of("diagconv convert in -o out --strict && diagconv convert in/* -o named --strict");
    assert_string_equal(
        rows_of(where(read_csv("out/index.csv"), "status", "converted"), "input,rows"),
        "in/x.zip/1,1001 in/x.zip/2,601 in/y.zip.001/1,1001 in/y.zip.001/2,601 in/z.7z.001/1,1001 "
        "in/z.7z.001/2,601");
    assert_contains(index_of("note"), "which is read as x.zip");
    assert_refused(run("rm in/x.z02; diagconv convert in -o out"), 1,
                   "its part in/x.z02 cannot be read");
    assert_refused(run("rm in/x.zip; diagconv convert in -o out"), 1, "put all parts");
}

static uint32_t crc_of(struct bytes bytes)
{
    uint32_t crc = UINT32_MAX;
    for (size_t bit = 0; bit < 8 * bytes.length; bit++)
        crc = crc >> 1 ^ ((crc ^ (uint32_t)bytes.data[bit / 8] >> bit % 8) & 1 ? 0xEDB88320 : 0);
    return ~crc;
}

static void put_rar_block(struct bytes *rar, uint8_t type, uint16_t flags, struct bytes fields)
{
    struct bytes block = {0};
    put_number(&block, type, 1);
    put_number(&block, flags, 2);
    put_number(&block, 7 + fields.length, 2);
    put_bytes(&block, fields);
    put_number(rar, crc_of(block), 2);
    put_bytes(rar, block);
}

/* RAR 4 with the member a.dlf, not compressed. No free program writes the format. */
static struct bytes rar_of(struct bytes log, bool is_volume)
{
    struct bytes rar = LITERAL("Rar!\x1A\x07\0");
    struct bytes file = {0};
    put_rar_block(&rar, 0x73, is_volume, LITERAL("\0\0\0\0\0\0"));
    put_number(&file, log.length, 4); /* packed */
    put_number(&file, log.length, 4);
    put_number(&file, 3, 1); /* Unix */
    put_number(&file, crc_of(log), 4);
    put_number(&file, 0x5A640000, 4); /* date */
    put_number(&file, 20, 1);         /* version */
    put_number(&file, '0', 1);        /* method */
    put_number(&file, strlen("a.dlf"), 2);
    put_number(&file, 0100644, 4);
    put_bytes(&file, LITERAL("a.dlf"));
    put_rar_block(&rar, 0x74, 0x8000, file);
    put_bytes(&rar, log);
    put_rar_block(&rar, 0x7B, 0x4000, LITERAL(""));
    return rar;
}

TEST(rar_gives_its_members_unless_it_is_split)
{
    write_file("x", rar_of(plain_records(30), false));
    write_file("part", rar_of(plain_records(30), true));
    output_of("cat x | diagconv convert x - -o out --strict");
    assert_string_equal(index_of("folder,rows"), "stdin/a.dlf,31 x/a.dlf,31");
    assert_refused(run("diagconv convert part -o out"), 1, "unpack it with unrar");
}

TEST(log_is_found_behind_megabytes_of_zeros_or_erased_flash)
{
    write_file("a", plain_records(30));
    output_of(
        "for size in 4194300 4194304 9000001; do (head -c $size /dev/zero; cat a) >$size; done; "
        "(head -c 5000000 /dev/zero | tr '\\0' '\\377'; cat a) | gzip >erased");
    output_of("diagconv convert 4* 9* erased -o out");
    assert_string_equal(index_of("bytes,rows"), "4194900,31 4194904,31 9000601,31 5000600,31");
    assert_string_equal(cell(read_csv("out/9000001/log_packets.csv"), 0, "offset"), "9000001");
    output_of("cp '%s' timeless", FIXTURE("workload.dlf"));
    assert_string_equal(
        output_of("(head -c 4194304 /dev/zero; cat timeless) | diagconv table - span_summary"),
        output_of("diagconv table timeless span_summary"));
}

TEST(zip_names_are_read_in_their_code_page)
{
    write_file("Pr\x81"
               "fung\\\x84.dlf",
               plain_records(3));
    output_of("mkdir \x8E && cp Pr* \x8E/\x94 && LC_ALL=C zip -qr x.zip Pr* \x8E && diagconv "
              "convert x.zip -o out");
    assert_string_equal(index_of("folder"), "x.zip/Prüfung/ä.dlf x.zip/Ä/ö");
    output_of("diagconv convert x.zip -o out --encoding CP866");
    assert_string_equal(index_of("folder"), "x.zip/PrБfung/Д.dlf x.zip/О/Ф");
}

TEST(zip_with_a_comment_is_read_by_its_directory)
{
    write_file("big.dlf", plain_records(5000));
    for (int is_lzma = 0; is_lzma < 2; is_lzma++) {
        output_of("rm -f x.zip; 7z a -mm=%s x.zip big.dlf", is_lzma ? "LZMA" : "BZip2");
        struct bytes zip = read_file("x.zip");
        zip.data[zip.length - 2] = 5; /* the length of the comment */
        put_bytes(&zip, LITERAL("day 1"));
        write_file("x.zip", zip);
        assert_string_equal(output_of("diagconv table x.zip log_packets --strict"),
                            output_of("diagconv table big.dlf log_packets"));
    }
}

/* The pipe holds the reader up, so that the change comes long before the end of the file. */
static struct run read_during(const char *options, const char *change)
{
    return run("cp whole.dlf a.dlf; { diagconv table %s a.dlf log_packets; echo $? >status; } | "
               "{ head -c 1000; %s; cat; } >/dev/null; exit $(cat status)",
               options, change);
}

TEST(input_that_changes_while_it_is_read_fails_unless_it_only_grows)
{
    write_file("whole.dlf", noisy_log(1, 8 << 20));
    write_file("other.dlf", noisy_log(2, 8 << 20));
    for (int merges = 0; merges < 2; merges++) {
        const char *options = merges ? "--merge" : "";
        assert_refused(read_during(options, "truncate -s 7000000 a.dlf"), 1, "truncated");
        assert_refused(read_during(options, "dd if=other.dlf of=a.dlf conv=notrunc status=none"), 1,
                       "overwritten while it was read");
        assert_int_equal(read_during(options, "cat other.dlf >>a.dlf").status, 0);
        assert_int_equal(read_during(options, "mv a.dlf a.dlf.1").status, 0);
    }
    assert_refused(read_during("", "cp other.dlf b; mv b a.dlf"), 1, "replaced");
}

RUN_TESTS(CASE(zip_with_a_comment_is_read_by_its_directory),
          CASE(input_that_changes_while_it_is_read_fails_unless_it_only_grows),
          CASE(deflate64_zip_is_converted_or_fails_with_advice),
          CASE(split_archive_is_joined_or_names_the_missing_part),
          CASE(rar_gives_its_members_unless_it_is_split),
          CASE(log_is_found_behind_megabytes_of_zeros_or_erased_flash),
          CASE(zip_names_are_read_in_their_code_page),
          CASE(every_container_gives_its_members_from_a_file_or_a_pipe),
          CASE(archives_nest_and_members_are_known_by_content),
          CASE(info_and_table_take_a_compressed_log_or_a_member),
          CASE(log_that_starts_with_zeros_or_ends_like_a_zip_is_no_archive),
          CASE(no_name_leads_out_of_the_output_folder),
          CASE(links_in_archives_are_listed_and_not_followed),
          CASE(namesakes_all_survive_even_where_case_does_not_count),
          CASE(names_in_zip_and_7z_keep_their_letters_in_any_locale),
          CASE(cut_off_archive_gives_what_lies_before_the_cut),
          CASE(cut_between_members_or_after_a_stored_zip_is_told),
          CASE(cut_off_gzip_gives_each_record_that_gzip_recovers),
          CASE(wrong_checksum_is_damage_and_spares_later_members),
          CASE(damaged_tar_header_costs_its_member_alone),
          CASE(sparse_member_and_joined_tars_are_read_whole),
          CASE(encrypted_members_are_named_as_such))
