"""A stranger's plugins, built as DLLs against the headers in the zip."""

import shutil
from pathlib import Path

from support import LINUX, PACKAGE, SOURCE, WINE, Case, windows_path

CLANG_AS_MSVC = ["clang", "--driver-mode=cl", "--target=x86_64-pc-windows-msvc", "/c", "/W3", "/WX",
                 "/GS-", "/Zl", "/I", PACKAGE / "include", "/I", SOURCE / "tests/windows/bare"]


class Plugins(Case):
    def assert_costs_one_input(self, fault, cause, *options):
        self.build("tests/windows/troubled.c", "mine/troubled.dll", "-shared", f"-DFAULT={fault}")
        self.place_log("in/a.bin", "sysmon.bin")
        self.place_log("in/b.dlf", "modem.dlf")
        self.place_log("in/c.bin", "sysmontlp.bin")
        result = self.windows("convert", "in", "-o", "out", "--plugin-dir", "mine", "-j", "1",
                              *options, status=1)
        self.assertIn(f"in/b.dlf: plugin troubled {cause}", result.stderr)
        self.assertEqual(self.converted(), ["in/a.bin", "in/c.bin"])

    def test_plugin_that_crashes_costs_one_input(self):
        self.assert_costs_one_input("crash", "crashed (Access violation)")

    def test_plugin_that_overflows_its_stack_costs_one_input(self):
        self.assert_costs_one_input("overflow", "crashed (Stack overflow)", "--hang-limit", "10")

    def test_plugin_that_aborts_costs_one_input(self):
        self.assert_costs_one_input("abort", "crashed (Aborted)")

    def test_plugin_that_hangs_costs_one_input(self):
        self.assert_costs_one_input("hang", "made no progress for 3 s", "--hang-limit", "3")

    def test_every_plugin_of_ours_passes_its_check(self):
        plugins = list(PACKAGE.glob("lib/diagconv/plugins/*.dll"))
        self.assertEqual(len(plugins), len(list(LINUX.parent.glob("lib/diagconv/plugins/*.so"))))
        for plugin in plugins:
            self.windows("plugins", "check", windows_path(plugin))

    def is_listed(self, **variables):
        return b"troubled" in self.windows("plugins", variables=variables).stdout

    def test_plugin_is_found_by_the_search_path_and_in_the_data_folder(self):
        self.build("tests/windows/troubled.c", "data/diagconv/plugins/troubled.dll", "-shared")
        folder = windows_path(self.folder / "data/diagconv/plugins")
        self.assertTrue(self.is_listed(DIAGCONV_PLUGIN_PATH=f"C:\\none;;{folder}"))
        shutil.copytree("data/diagconv/plugins", "a;b")
        self.assertTrue(self.is_listed(DIAGCONV_PLUGIN_PATH='"C:\\no ne";".\\a;b"'))
        # Wine sets APPDATA by itself, so it is changed from within.
        Path("list.bat").write_text(f"set APPDATA={windows_path(self.folder / 'data')}\n"
                                    f'"{windows_path(PACKAGE)}\\bin\\diagconv" plugins\n')
        self.assertIn(b"troubled", self.execute(WINE, "cmd", "/c", "list.bat").stdout)

    def test_no_dll_is_loaded_from_the_working_folder(self):
        self.build("tests/windows/troubled.c", "troubled.dll", "-shared")
        self.assertFalse(self.is_listed(DIAGCONV_PLUGIN_PATH=";"))
        Path("helper.c").write_text("void help(void) {}\n")
        self.build(self.folder / "helper.c", "helper.dll", "-shared")
        self.build("tests/windows/troubled.c", "mine/troubled.dll", "-shared", "-DFAULT=help",
                   "helper.dll")
        result = self.windows("plugins", "--plugin-dir", "mine", status=None)
        self.assertIn("a DLL that it needs, is missing", result.stderr)

    def test_plugin_may_include_the_header_of_windows(self):
        self.build("examples/jobs.c", "mine/jobs.dll", "-shared", "-include", "windows.h")
        self.place_log("a.dlf")
        self.assertIn(b",resize,",
                      self.windows("table", "a.dlf", "jobs", "--plugin-dir", "mine").stdout)

    def test_example_exporter_writes_through_our_stream(self):
        self.build("examples/summaries.c", "mine/summaries.dll", "-shared")
        self.place_log("a.dlf", "workload.dlf")
        self.windows("convert", "a.dlf", "-o", "out", "--plugin-dir", "mine", "--to", "summaries")
        self.assertEqual(self.converted(), ["a.dlf"])

    def test_exporter_from_msvc_loads_and_is_refused_our_stream(self):
        Path("mine").mkdir()
        self.execute(*CLANG_AS_MSVC, "/Foforeign.obj", "--", SOURCE / "tests/windows/foreign.c")
        self.execute("lld-link", "/dll", "/noentry", "foreign.obj", "/out:foreign.dll")
        Path("foreign.dll").rename("mine/foreign.dll")
        self.place_log("a.dlf")
        result = self.windows("convert", "a.dlf", "--plugin-dir", "mine", "--to", "foreign",
                              status=1)
        self.assertIn("it has another C runtime", result.stderr)

    def test_example_program_reads_a_log_through_the_library(self):
        self.build("examples/total/total.c", "total.exe", "-L", PACKAGE / "lib", "-ldiagconv")
        self.place_log("a.dlf", "workload.dlf")
        total = self.execute(WINE, "total.exe", "a.dlf", "span_summary", "count",
                             variables={"WINEPATH": windows_path(PACKAGE / "bin")}).stdout
        spans = self.linux("query", "select sum(count) from span_summary", "a.dlf").stdout
        self.assertEqual(total.split(), spans.split()[1:])
