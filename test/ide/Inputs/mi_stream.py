import os
import select
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from mi import HOST, TestCase, place, quote


class Flags(TestCase):
    def test_each_client_starts_it(self):
        for flags in ["--interpreter", "--interpreter=mi", "--interpreter=mi2", "-i=mi",
                      "--interpreter mi2 --nx", "-q -n --synchronous --executable"]:
            with self.subTest(flags):
                mi = self.start(*flags.split(), HOST)
                self.assertHas(mi("-list-thread-groups")["groups"][0], executable=str(HOST))

    def test_version_and_help(self):
        version = subprocess.check_output(["msdebug-mi", "--version"], text=True)
        self.assertRegex(version, r"(?s)^lldb version \d+\.\d+\.\d+.*Version: GNU gdb \(GDB\) 7.4")
        self.assertIn("-var-list-children [PRINT-VALUES] NAME [FROM] [TO]",
                      subprocess.check_output(["msdebug-mi", "--help"], text=True))

    def test_bad_flags(self):
        for flags, message in [(["--bogus"], "unknown option '--bogus'"), (["-p", "x"], "'x'"),
                               (["--source", "absent"], "cannot read 'absent'"),
                               (["--source", HOST], "not text"),
                               (["--source", "."], "Is a directory"),
                               (["--source", "/dev/zero"], "16 MiB at most"),
                               (["--interpreter=tui"], "only interpreter")]:
            result = subprocess.run(["msdebug-mi", *flags], capture_output=True, text=True)
            self.assertEqual(result.returncode, 1)
            self.assertIn(message, result.stderr)

    def test_each_print_setting_has_its_own_value(self):
        mi = self.start()
        mi("-gdb-set print elements 50")
        mi("-gdb-set print object on")
        self.assertHas(mi("-gdb-show print elements"), value="50")

    def test_start_up_files_and_log(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / ".lldbinit").write_text("command alias hello script print(6 * 7)\n")
        (folder / "start").write_text(
            "# 注\r\n-break-insert Scale\r\n\r\n-exec-run\r\n-exec-finish", "utf-8-sig")
        mi = self.start("--source", "start", "--log", HOST, cwd=folder,
                        env=os.environ | {"HOME": str(folder)})
        self.assertHas(mi("-stack-info-frame")["frame"], func="main")
        self.assertEqual(mi.console("hello"), "42\n")
        self.assertIn("1-stack-info-frame\n1^done", (folder / "msdebug-mi.log").read_text())


class BadInput(TestCase):
    def test_the_next_command_works(self):
        mi = self.start(HOST)
        mi.run_to("Scale")
        self.assertHas(mi("-nonsense", "^error"), code="undefined-command")
        for command, message in [
            ("-", "Undefined MI command"), ("nonsense", "not a valid command"),
            ("-命令", "命令"),
            ('-break-insert "host.cpp:3', "closing quote"), ('-var-create - * "a"b', "follows"),
            ('-break-insert "a\\', "closing quote"), ('-break-insert "a\\0b"', "null character"),
            ("-break-insert -z main", "'-z' is not expected"), ("-break-insert -c", "a value"),
            ("-break-insert host.cpp:0", "no line number"), ("-break-after 1", "COUNT is missing"),
            ("-thread-select two", "must be a number"), ("-thread-select 4294967297", "Invalid"),
            ("-stack-info-frame --thread 9", "Invalid thread"), ("-exec-next 0", "1 or more"),
            ("-stack-info-frame --frame 99", "Invalid frame"), ("-stack-list-locals 7", "'7'"),
            ("-stack-list-frames 90 99", "Not enough"), ("-var-update absent", "not found"),
            ("-data-read-memory-bytes &total 99999999999", "one command moves"),
            ("-data-read-memory &total x 8 4000000 4000000", "one command moves"),
            ("-data-write-memory-bytes &total xyz", "hexadecimal"),
            ("-data-disassemble -s 9 -e 1 -- 0", "range"), ("-gdb-set colour red", "no setting"),
            ("-data-list-register-values x 99999", "bad register"), ("-exec-arguments 'a", "lack"),
            ('-dprintf-insert main "%n" total', "unknown conversion"),
            ("-ascend-info-cores", "kernel"), ("-target-select core absent", "cannot read"),
            ("-file-exec-and-symbols other", "already"), ("-environment-cd absent", "cannot enter"),
            ("-exec-arguments " + "x" * (17 << 20), "at most"),
        ]:
            with self.subTest(command[:60]):
                self.assertIn(message, mi.refuse(command))
                self.assertEqual(mi.value("factor"), "2")

    def test_every_command_answers_in_every_state(self):
        usage = subprocess.check_output(["msdebug-mi", "--help"], text=True).split("Commands,")[1]
        names = [line.split()[0] for line in usage.splitlines()[1:]]
        self.assertGreater(len(names), 90)
        idle, stopped = self.start(), self.start(HOST)
        stopped.run_to("Scale")
        for name in set(names) - {"-gdb-exit"}:
            moves = name.startswith(("-exec-", "-target-"))
            for mi in [idle] if moves else [idle, stopped]:
                for arguments in ["", "0", '"" ""', "-1 -1 -1"]:
                    self.assertIn(mi.request(f"{name} {arguments}").kind, ["^done", "^error"])

    def test_text_stays_text(self):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, 'a b "c" \\d 算子 `total = 1234`')
            folder.mkdir()
            program = shutil.copy(HOST, folder / "pro gram")
            mi = self.start(cwd=scratch)
            mi(f"-environment-cd {quote(folder)}")
            self.assertHas(mi("-environment-pwd"), cwd=str(folder))
            mi(f"-file-exec-and-symbols {quote(program)}")
            self.assertHas(mi("-list-thread-groups")["groups"][0], executable=str(program))
            mi(r"""-exec-arguments "a b" 'c\d' "\"e\"" '' 中 $(touch\ made) ';' >made""")
            mi('-gdb-set environment WORD="x y" \\ 文')
            odd = folder.name + "\n-gdb-exit.cpp:3"
            self.assertHas(mi(f"-break-insert {quote(odd)}")["bkpt"], pending=odd)
            mi.run_to(place("host.cpp", "end"))
            mi(f"-environment-directory {quote(folder)} {quote(folder)}")
            self.assertEqual(mi.console("settings show target.source-map").count(str(folder)), 2)
            mi.refuse(f"-ascend-tensor {quote(folder.name)}")
            mi.refuse(f"-data-read-memory-bytes --space {quote(folder.name)} 0 1")
            mi.refuse(f"-file-symbol-file {quote(folder / 'absent')}")
            self.assertEqual(mi.value("total"), "0")
            mi.resume("-exec-continue")
            self.assertEqual(mi.text("@"), '[a b]\n[c\\d]\n["e"]\n[]\n[中]\n[$(touch made)]\n[;]\n'
                                           '[>made]\nWORD="x y" \\ 文\n')
            self.assertEqual(list(Path(scratch).rglob("made")), [])

    def test_output_never_breaks_the_stream(self):
        mi = self.start("--args", HOST, "chatter")
        self.assertHas(mi.resume("-exec-run"), reason="exited")
        self.assertEqual(mi.text("@").count('1^done,中="'), 5000)
        mi.console(r"script import os; os.write(1, b'^done\n'); os.write(2, b'*stopped\n')")
        self.assertIn("^done\n", mi.text("~"))
        self.assertIn("*stopped\n", mi.text("&"))
        self.assertEqual(mi.console("script import sys; print(repr(sys.stdin.read()))"), "''\n")


class Leaving(TestCase):
    def leave(self, how, *flags):
        mi = self.start(*flags, "--args", HOST, "spin")
        mi("-exec-run", "^running")
        mi.wait_for(lambda _: "spinning" in mi.text("@"))
        program = os.pidfd_open(int(mi.heard("=thread-group-started")[0]["pid"]))
        how(mi.process)
        self.assertEqual(mi.process.wait(), 0)
        select.select([program], [], [])

    def test_end_of_input(self):
        self.leave(lambda debugger: debugger.stdin.close())

    def test_nobody_reads(self):
        self.leave(lambda debugger: debugger.stdout.close(), "--synchronous")

    def test_termination(self):
        self.leave(lambda debugger: debugger.terminate())


unittest.main()
