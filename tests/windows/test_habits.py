"""What users of Windows type, and what its file system forbids."""

import contextlib
import os
import pty
import select
import sqlite3
import struct
import subprocess
import tarfile
import time
import zipfile
from pathlib import Path

from support import DIAGCONV, FIXTURES, PACKAGE, WINE, Case, windows_path

LOG = (FIXTURES / "workload.dlf").read_bytes()


def read_until(descriptor, is_enough):
    text = b""
    end = time.monotonic() + 30
    while not is_enough(text) and time.monotonic() < end:
        if not select.select([descriptor], [], [], 1)[0]:
            continue
        more = os.read(descriptor, 1 << 16)
        if not more:
            break
        text += more
    return text


class Habits(Case):
    def test_zip_holds_the_licences_the_headers_and_the_manual(self):
        for name in ["include/diagconv/plugin.h", "share/doc/diagconv/docs/installing.md",
                     "share/doc/diagconv/licences/libarchive.txt"]:
            self.assertTrue((PACKAGE / name).is_file(), name)

    def test_wildcards_are_expanded(self):
        for name in "day[1]/a.dlf", "day[1]/B.DLF", "day[1]/c.dlfx", "day1/d.dlf":
            self.place_log(name)
        self.windows("convert", "da?[1]\\*.dlf", "-o", "out")
        self.assertEqual(self.converted(), ["B.DLF", "a.dlf"])

    def test_wildcards_fit_any_script_and_a_name_with_no_dot(self):
        names = ["car_A.dlf", "car_甲.dlf", "plain", "Тест1.dlf", "тест2.dlf"]
        for name in names:
            self.place_log(f"in/{name}")
        for number, (pattern, fitting) in enumerate(
                [("car_?.dlf", names[:2]), ("тест*.dlf", names[3:]), ("*.*", names)]):
            self.windows("convert", f"in\\{pattern}", "-o", str(number), "--to", "csv")
            self.assertEqual(self.converted(str(number)), fitting)

    def test_wildcards_work_behind_a_drive_and_the_prefix_for_long_paths(self):
        self.place_log("a.dlf")
        for number, path in enumerate(["Z:a.dlf", "Z:*.dlf",
                                       "\\\\?\\" + windows_path(self.folder / "*.dlf")]):
            self.windows("convert", path, "-o", f"Z:{number}", "--to", "csv")
            self.assertEqual(self.converted(str(number)), ["a.dlf"])

    def test_only_paths_are_expanded_and_get_slashes(self):
        self.build("tests/plugins/lines.c", "mine/lines.dll", "-shared")
        Path("log").write_text("LINES")
        Path("lines.greeting=file").touch()
        Path("select 2 as x, 3 as y").touch()
        for value in "*", "a\\b":
            self.assertEqual(self.windows("query", "select text from types limit 1", "log",
                                          "--plugin-dir", ".\\mine", "--set",
                                          f"lines.greeting={value}").stdout.split(),
                             [b"text", value.encode()])
        self.place_log("a.dlf")
        self.assertEqual(self.windows("query", "select 2 * 3 as y", "?.dlf").stdout, b"y\n6\n")
        self.assertEqual(self.windows("query", "select 1 as [a\\b]", "a.dlf").stdout, b"a\\b\n1\n")
        self.windows("convert", "a.dlf", "-o", "min?", status=1)
        self.assertEqual(os.listdir("mine"), ["lines.dll"])

    def test_quote_that_a_last_backslash_has_swallowed_is_no_part_of_a_path(self):
        self.place_log("my logs/a.dlf")
        Path("run.bat").write_text(f'"{windows_path(DIAGCONV[1])}" convert -o out ".\\my logs\\"\n')
        self.execute(WINE, "cmd", "/c", "run.bat")
        self.assertEqual(self.converted(), ["my logs/a.dlf"])

    def test_encodings_are_those_of_linux(self):
        self.place_log("a.dlf", "workload.dlf")
        for encoding, name in [("ascii", "plain"), ("utf-8", "Maße"), ("utf-16", "日志😀"),
                               ("utf-32", "日志😀"), ("gb18030", "日志😀"), ("cp1252", "5€"),
                               ("cp932", "表示"), ("windows-1255", "שלום")]:
            Path("names.csv").write_bytes(f"1,{name}".encode(encoding))
            self.assertIn(f",{name},".encode(), self.windows(
                "table", "a.dlf", "spans", "--names", "names.csv", "--encoding", encoding).stdout)
        Path("names.csv").write_bytes(b"1,a\n2,\x81\n")
        self.assertIn("line 2 is not cp1252", self.windows(
            "info", "a.dlf", "--names", "names.csv", "--encoding", "cp1252", status=2).stderr)

    def test_signs_of_cp932_are_those_of_microsoft(self):
        self.place_log("a.dlf", "workload.dlf")
        name = "\uFFE0\uFF5E\u2225\uFF0D\uFFE1\uFFE2\uFFE2表"
        Path("names.csv").write_bytes(f"1,{name}\n".encode("cp932"))
        for typed in "cp932", "Windows-31J", "MS932":
            for run in self.windows, self.linux:
                self.assertIn(f",{name},".encode(), run(
                    "table", "a.dlf", "spans", "--names", "names.csv", "--encoding", typed).stdout)

    def test_encodings_are_spelled_and_ordered_as_on_linux(self):
        self.place_log("a.dlf", "workload.dlf")
        for typed, mark, encoding in [
                ("utf8", "", "utf-8"), ("ISO88591", "", "latin-1"), ("UTF16BE", "", "utf-16-be"),
                ("UTF16", "", "utf-16-le"), ("UTF-16", "\uFEFF", "utf-16-be"),
                ("UCS-2", "", "utf-16-le"),
                ("UTF-32", "", "utf-32-le"), ("UTF32", "\uFEFF", "utf-32-be")]:
            Path("names.csv").write_bytes(f"{mark}1,Maße".encode(encoding))
            for run in self.windows, self.linux:
                self.assertIn(",Maße,".encode(), run(
                    "table", "a.dlf", "spans", "--names", "names.csv", "--encoding", typed).stdout)

    def test_output_is_readable_by_everyone_only_if_its_log_is(self):
        """Wine shows the mode bits for others as the permissions of Everyone."""
        self.addCleanup(os.umask, os.umask(0o022))
        self.place_log("a.dlf", "workload.dlf")
        for mode in 0o644, 0o600:
            os.chmod("a.dlf", mode)
            self.windows("convert", "a.dlf", "-o", "out", "--force")
            files = [*Path("out").glob("index.*"), *Path("out/a.dlf").iterdir()]
            self.assertEqual({path.stat().st_mode & 0o604 for path in files}, {mode & 0o604})

    def test_paths_may_have_drive_letters_and_backslashes(self):
        self.place_log("O'Brien/in/a.dlf")
        self.windows("convert", windows_path(self.folder / "O'Brien/in/a.dlf"), "-o", "new\\out\\")
        self.assertEqual(self.converted("new/out"), ["a.dlf"])

    def test_long_paths_in_any_script_are_read_and_written(self):
        deep = "/".join(["журнал 日志 " + "x" * 60] * 5)
        self.place_log(f"{deep}/로그.dlf", "workload.dlf")
        for _ in range(2):
            self.windows("convert", f"{deep}/로그.dlf", "-o", f"{deep}/out", "--to", "csv,sqlite",
                         "--force")
        self.assertEqual(self.converted(f"{deep}/out"), ["로그.dlf"])
        tables = Path(deep, "out/로그.dlf/tables.sqlite").rename("tables.sqlite")
        rows = len(Path(deep, "out/로그.dlf/spans.csv").read_text().splitlines()) - 1
        with contextlib.closing(sqlite3.connect(tables)) as database:
            self.assertEqual(database.execute("select count(*) from spans").fetchone(), (rows,))

    def test_standard_streams_are_binary(self):
        self.assertTrue(b"\x1a" in LOG and b"\n" in LOG)
        self.assertEqual(self.windows("table", "-", "spans", given=LOG).stdout,
                         self.linux("table", "-", "spans", given=LOG).stdout)

    def test_forbidden_names_in_an_archive_become_safe(self):
        safe = {"12:30:05.dlf": "12_30_05.dlf", "CON": "_CON", "nul.dlf": "_nul.dlf",
                "dot.": "dot_", "C:\\x": "C_/x", "..\\..\\up": "__/__/up", "a?b": "a_b",
                "a*b": "a_b-2", "日志.dlf": "日志.dlf"}
        with zipfile.ZipFile("logs.zip", "w") as archive:
            for name in safe:
                archive.writestr(name, LOG)
        self.windows("convert", "logs.zip", "-o", "out", "--to", "csv")
        self.assertEqual(self.converted("out/logs.zip"), sorted(safe.values()))
        self.assertEqual(sorted(os.listdir()), ["logs.zip", "out"])

    def test_log_with_the_name_of_a_device_is_read(self):
        self.place_log("in/nul.dlf", "workload.dlf")
        self.place_log("nul.dlf", "workload.dlf")
        with zipfile.ZipFile("logs.zip", "w") as archive:
            archive.writestr("nul", LOG)
        spans = self.linux("table", "nul.dlf", "spans").stdout
        for path in "nul.dlf", "in\\nul.dlf", "logs.zip\\nul":
            self.assertEqual(self.windows("table", path, "spans").stdout, spans)
        self.windows("convert", "in", "*.dlf", "-o", "out", "--to", "csv")
        self.assertEqual(self.converted(), ["_nul.dlf", "in/_nul.dlf"])

    def test_names_in_a_tar_keep_their_script(self):
        for form in tarfile.GNU_FORMAT, tarfile.PAX_FORMAT:
            with tarfile.open("logs.tar", "w", format=form) as archive:
                archive.add(FIXTURES / "jobs.dlf", "журнал/日志.dlf")
            self.assertIn("logs.tar/журнал/日志.dlf:",
                          self.windows("summary", "logs.tar").stdout.decode())

    def test_names_in_an_old_zip_are_read_in_the_given_encoding(self):
        with zipfile.ZipFile("logs.zip", "w") as archive:
            archive.writestr("day\\NAME.dlf", LOG)
        packed = Path("logs.zip").read_bytes()
        # The second byte of 表 is that of a backslash.
        for name, encoding in ("表示", "cp932"), ("日志", "gbk"), ("Maße", "cp437"):
            Path("logs.zip").write_bytes(packed.replace(b"NAME", name.encode(encoding)))
            options = [] if encoding == "cp437" else ["--encoding", encoding]
            self.assertIn(f"logs.zip/day/{name}.dlf:",
                          self.windows("summary", "logs.zip", *options).stdout.decode())

    def test_deflate64_fails_with_advice(self):
        with zipfile.ZipFile("logs.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.dlf", LOG)
        content = bytearray(Path("logs.zip").read_bytes())
        for method in 8, content.rindex(b"PK\1\2") + 10:
            struct.pack_into("<H", content, method, 9)
        Path("logs.zip").write_bytes(content)
        self.assertIn("Deflate64, which diagconv cannot read on Windows: unpack it with 7-Zip",
                      self.windows("convert", "logs.zip", status=1).stderr)

    def hold(self, *arguments):
        self.build("tests/windows/holder.c", "holder.exe")
        holder = self.enterContext(subprocess.Popen([WINE, "holder.exe", *arguments], bufsize=0,
                                                    stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        self.assertEqual(holder.stdout.readline(), b"held\n")
        return holder

    def test_table_that_is_open_in_excel_is_named_and_nothing_is_lost(self):
        self.place_log("a.dlf", "workload.dlf")
        self.windows("convert", "a.dlf", "-o", "out")
        before = {path: path.read_bytes() for path in Path("out/a.dlf").iterdir()}
        self.hold("out/a.dlf/spans.csv")
        self.place_log("a.dlf", "workload_faster.dlf")
        self.assertIn("spans.csv: it is open in another program, such as Excel",
                      self.windows("convert", "a.dlf", "-o", "out", status=1).stderr)
        self.assertEqual({path: path.read_bytes() for path in Path("out/a.dlf").iterdir()}, before)

    def test_open_table_of_what_is_no_log_any_more_is_told_until_it_can_go(self):
        self.place_log("in/a.dlf", "workload.dlf")
        self.place_log("in/b.dlf")
        self.windows("convert", "in", "-o", "out")
        holder = self.hold("out/in/a.dlf/spans.csv")
        Path("in/a.dlf").write_text("Drove along the river.\n")
        for _ in range(2):
            self.assertIn("spans.csv: it is open in another program",
                          self.windows("convert", "in", "-o", "out", status=1).stderr)
        holder.communicate()
        self.windows("convert", "in", "-o", "out")
        self.assertEqual(os.listdir("out/in"), ["b.dlf"])

    def test_index_stays_whole_while_one_of_its_files_is_open(self):
        def index():
            return {path: path.read_bytes() for path in Path("out").glob("*.*") if path.is_file()}

        self.place_log("in/0.dlf", "workload.dlf")
        self.windows("convert", "in", "-o", "out")
        share_nothing, share_reading, share_all = "0", "1", "7"
        for name, sharing, log in [("index.call_tree.csv", share_reading, "pipeline.dlf"),
                                   ("index.csv", share_nothing, "stages.dlf"),
                                   ("index.packet_summary.csv", share_all, "audio.dlf")]:
            before = index()
            holder = self.hold(f"out/{name}", sharing)
            self.place_log(f"in/{log}", log)
            self.assertIn(f"{name}: it is open in another program",
                          self.windows("convert", "in", "-o", "out", status=1).stderr)
            self.assertEqual(index(), before)
            holder.communicate()
            self.windows("convert", "in", "-o", "out")
            self.assertIn(f"in/{log}", Path("out/index.csv").read_text())

    def test_rows_of_a_pipe_come_before_it_closes(self):
        self.build("tests/windows/piper.c", "piper.exe")
        expected = self.linux("table", FIXTURES / "workload.dlf", "log_packets").stdout
        command = f'"{windows_path(DIAGCONV[1])}" table --follow - log_packets'
        piper = self.enterContext(subprocess.Popen([WINE, "piper.exe", command], bufsize=0,
                                                   stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        piper.stdin.write(LOG)
        self.assertEqual(read_until(piper.stdout.fileno(), lambda text: len(text) >= len(expected)),
                         expected)
        self.assertEqual(piper.communicate()[0], b"")

    def test_log_that_is_being_written_is_read_and_followed(self):
        Path("a.dlf").write_bytes(LOG[:len(LOG) // 2])
        writer = self.hold("a.dlf")
        self.windows("info", "a.dlf")
        expected = self.linux("table", FIXTURES / "workload.dlf", "log_packets").stdout
        follower = self.enterContext(subprocess.Popen(
            [*DIAGCONV, "table", "a.dlf", "log_packets", "--follow"], stdout=subprocess.PIPE))
        self.addCleanup(follower.kill)
        printed = read_until(follower.stdout.fileno(), len)
        writer.communicate(LOG[len(LOG) // 2:])
        printed += read_until(follower.stdout.fileno(),
                              lambda text: len(printed + text) >= len(expected))
        self.assertEqual(printed, expected)

    def test_log_is_followed_through_a_slow_rotation_which_is_told_at_once(self):
        self.place_log("a.qmdl", "journey.qmdl")
        lines = self.linux("table", "a.qmdl", "log_packets").stdout.count(b"\n")
        follower = self.enterContext(subprocess.Popen(
            [*DIAGCONV, "table", "a.qmdl", "log_packets", "--follow"], stdout=subprocess.PIPE,
            stderr=subprocess.PIPE))
        self.addCleanup(follower.kill)
        read_until(follower.stdout.fileno(), lambda text: text.count(b"\n") >= lines)
        Path("a.qmdl").rename("a.qmdl.1")
        time.sleep(1)
        self.place_log("a.qmdl", "modem.qmdl")
        rows = self.linux("table", "a.qmdl", "log_packets").stdout.count(b"\n") - 1
        later = read_until(follower.stdout.fileno(), lambda text: text.count(b"\n") >= rows)
        self.assertEqual(later.count(b"\n"), rows)
        self.assertIn(b"replaced", read_until(follower.stderr.fileno(), lambda text: b"\n" in text))

    def test_console_shows_any_script_and_ctrl_c_leaves_no_half_output(self):
        self.build("tests/windows/troubled.c", "mine/troubled.dll", "-shared", "-DFAULT=hang")
        self.place_log("b.dlf")
        process, console = pty.fork()
        if not process:
            os.execv(WINE, [*DIAGCONV, "convert", "журнал.dlf", "b.dlf", "-o", "out", "-j", "1",
                            "--plugin-dir", "mine", "--quiet"])
        self.addCleanup(os.close, console)
        name = "журнал.dlf".encode()
        self.assertIn(name, read_until(console, lambda text: name in text))
        os.write(console, b"\x03")
        status_control_c_exit = 0xC000013A
        self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]),
                         status_control_c_exit & 0xFF)
        self.assertEqual(list(Path("out").rglob("log_packets.csv")), [])

    def test_dropped_log_is_converted_beside_itself_and_its_report_opens(self):
        self.place_log("logs/a.dlf", "workload.dlf")
        opened = self.folder / "opened.html"
        self.execute(WINE, "reg", "add", r"HKCR\htmlfile\shell\open\command", "/f", "/ve", "/d",
                     f'cmd /c copy "%1" {windows_path(opened)}')
        # The services that Wine starts for this would keep a pipe open.
        subprocess.run([*DIAGCONV, windows_path(self.folder / "logs/a.dlf")], check=True,
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=60)
        report = Path("logs/diagconv-out/a.dlf/report.html").read_bytes()
        for _ in range(300):
            if opened.exists() and opened.read_bytes() == report:
                return
            time.sleep(0.1)
        self.fail("the report was not opened")
