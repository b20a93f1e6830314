import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from mi import BUILD, SCALE, TestCase, line_of, place, quote


def at(marker):
    return place("scale.asc", marker)


class Cost(TestCase):
    def start_traced(self, location, *command):
        """Gives the client, and a function that counts some text in the trace from here on."""
        trace = Path(self.enterContext(tempfile.TemporaryDirectory()), "trace")
        mi = self.start("--args", *command, env=os.environ | {"MSDEBUG_DRIVER_TRACE": str(trace)})
        mi.run_to(location)
        before = len(trace.read_text())
        return mi, lambda text: trace.read_text()[before:].count(text)

    def test_cores_at_one_place_are_listed_without_requests(self):
        mi, count = self.start_traced(at("call"), SCALE, "48")
        self.assertEqual([thread["frame"]["line"] for thread in mi("-thread-info")["threads"]
                          if thread["is-device"] == "true"], [line_of("scale.asc", "call")] * 48)
        self.assertLess(count("\n"), 10)

    def test_one_warp_of_each_core_is_enough_to_list_it(self):
        mi, count = self.start_traced("simt.asc:16", BUILD / "example/simt/simt")
        self.assertEqual([thread["frame"]["line"] for thread in mi("-thread-info")["threads"]
                          if thread["is-device"] == "true"], ["16", "16"])
        self.assertIn(count("SQ_SEND GET_WARP_INFO"), (1, 2))

    def test_a_breakpoint_in_many_kernels_is_not_repeated_for_each(self):
        mi = self.start("--args", BUILD / "test/ide/loads", BUILD / "test/ide/idle.o")
        mi(f"-break-insert {place('loads.asc', 'never')}")
        mi.run_to(place("loads.asc", "loaded"))
        sizes = [len(news["bkpt"].get("locations", "")) for news in mi.heard("=breakpoint-modified")
                 if news["bkpt"]["number"] == "1"]
        self.assertEqual(sizes[-1], 61)  # With the one that the program embeds.
        self.assertLess(len(sizes), 25)

    def test_a_page_of_a_tensor_is_all_that_is_read(self):
        mi, count = self.start_traced(at("call"), SCALE)
        mi("-var-create all * all")
        self.assertHas(mi("-var-list-children 1 all 500000 500100"), numchild="100")
        # The whole tensor would take over a thousand requests even by DMA.
        self.assertIn(count("\n"), range(1, 100))


class Objects(TestCase):
    KERNEL = """#include "kernel_operator.h"
        struct Base { int same, alone; };
        struct Derived : Base { int same; unsigned bits : 5; };
        extern "C" __global__ __aicore__ void kernel(__gm__ Derived *out) {
          out->Base::same = 1, out->alone = 2, out->same = 3, out->bits = 17;
          int8_t small = -5;
          __ubuf__ void *buffer = (__ubuf__ void *)0x100;
          *(__ubuf__ int8_t *)buffer = small;
        }"""

    def setUp(self):
        super().setUp()
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "kernel.cpp").write_text(self.KERNEL)
        subprocess.run([BUILD / "bin/msdebug-cc", "-g", "kernel.cpp", "-o", "kernel.o"],
                       cwd=folder, check=True)
        self.mi = self.start("--args", BUILD / "bin/msdebug-launch", "--simulator", "Ascend910B1",
                             folder / "kernel.o", "--arg", "out:64")
        self.mi.run_to("kernel.cpp:9")

    def test_each_means_what_it_shows(self):
        mi = self.mi
        for command in ["create out * out", "list-children out", "list-children out.Base",
                        "assign out.Base.same 10", "create small * small",
                        'create chosen * "small ? out->alone : out->same"', "assign chosen 20"]:
            mi(f"-var-{command}")
        self.assertEqual(mi.value("*out"), "{Base = {same = 10, alone = 20}, same = 3, bits = 17}")
        self.assertHas(mi("-var-set-format out.bits decimal"), value="17")
        self.assertHas(mi("-var-set-format small octal"), value="0373")
        self.assertHas(mi("-data-read-memory-bytes buffer 1")["memory"][0], contents="fb")


class Live(TestCase):
    def setUp(self):
        super().setUp()
        self.mi = self.start(SCALE)
        self.stop = self.mi.run_to(at("call"))
        self.threads = {thread["name"]: thread for thread in self.mi("-thread-info")["threads"]}

    def test_cores_are_threads(self):
        mi = self.mi
        self.assertHas(self.stop, reason="breakpoint-hit", is_device="true", disp="del", bkptno="1")
        self.assertHas(self.stop["frame"], func="scale", arch="hiipu64")
        self.assertEqual(len(mi.heard("*stopped")), 1)
        self.assertIn("[Launch of Kernel scale on Device 0]", mi.text("~"))
        other = self.threads["aiv 2"]
        self.assertHas(other, state="stopped", is_device="true", target_id="AI Core aiv 2")
        self.assertHas(self.threads["scale"], state="stopped", is_device="false")
        self.assertEqual(mi.value("block", f"--thread {other['id']}"), "2")
        self.assertEqual(mi.value("block"), "0")
        mi(f"-thread-select {other['id']}")
        self.assertEqual([core["core"] for core in mi("-ascend-info-cores")["cores"]
                          if core["focus"] == "true"], ["2"])
        self.assertIn("CoreId 3", mi.console("ascend aiv 3"))
        self.assertHas(mi.heard("=thread-selected")[0], id=self.threads["aiv 3"]["id"])
        self.assertHas(mi("-ascend-focus aiv 1"), new_thread_id=self.threads["aiv 1"]["id"])
        self.assertHas(mi.resume("-exec-continue"), reason="exited", exit_code="013")
        self.assertEqual(len(mi.heard("=thread-exited")), len(mi.heard("=thread-created")))
        self.assertIn("完成\n", mi.text("@"))

    def test_steps(self):
        mi, core = self.mi, self.threads["aiv 1"]["id"]
        mi(f"-var-create --thread {core} count * count")
        stop = mi.resume(f"-exec-step --thread {core}")
        self.assertHas(stop, reason="end-stepping-range", is_device="true", thread_id=core)
        self.assertEqual(stop["frame"]["args"], [{"name": "number", "value": "101"}])
        self.assertEqual([frame["func"] for frame in mi("-stack-list-frames")["stack"]],
                         ["Twice", "scale"])
        frames = {thread["name"]: thread["frame"] for thread in mi("-thread-info")["threads"]}
        self.assertEqual([frames["aiv 1"]["func"], frames["aiv 2"]["func"], frames["scale"]],
                         ["Twice", "scale", mi("-stack-info-frame --thread 1")["frame"]])
        self.assertHas(mi.resume("-exec-finish"), reason="function-finished")
        mi.resume("-exec-next")
        self.assertHas(mi("-var-update 1 *")["changelist"][0], value="202")
        stop = mi.resume(f"-exec-until {at('after the loop')}")
        self.assertHas(stop, reason="location-reached", thread_id=core)
        self.assertEqual(mi.value("count"), str(202 + 780))
        mi("-break-insert puts")
        stop = mi.resume("-exec-continue")
        self.assertHas(stop, is_device="false", thread_id="1")
        self.assertHas(mi("-thread-info 1")["threads"][0]["frame"], addr=stop["frame"]["addr"])

    def test_condition_and_printf(self):
        mi = self.mi
        mi(f'-break-insert -c "block == 3 && i == 5" {at("loop")}')
        mi(rf'-dprintf-insert {at("in Twice")} "number=%d\n" number')
        self.assertHas(mi.resume("-exec-continue"), thread_id=self.threads["aiv 3"]["id"])
        self.assertEqual(mi.value("count"), "216")
        self.assertEqual(sorted(text for text in mi.heard("~") if "number=" in text),
                         [f"number={100 + block}\n" for block in range(4)])

    def test_tensors(self):
        mi = self.mi
        mi("-ascend-focus aiv 2")
        local = {local["name"]: local for local in mi("-stack-list-locals 2")["locals"]}
        self.assertIn("128", local["tile"]["value"])
        self.assertHas(mi("-var-create all * all"), numchild=str(1 << 20))
        page = mi("-var-list-children 1 all 1000000 1000002")["children"]
        self.assertEqual([float(child["value"]) for child in page], [1000000, 1000001])
        path = mi(f"-var-info-path-expression {page[1]['name']}")["path_expr"]
        self.assertEqual(float(mi.value(path)), 1000001)
        for text in ["tile[block + 1]", "sizes[block] + tiling.tile", "kTile / 2", "x[block]"]:
            self.assertEqual(mi.value(text), mi.value(f"(void)0, {text}"), text)
        self.assertHas(mi("-ascend-tensor tile --slice :4 --stats")["stats"], max="131")

    def test_memory(self):
        mi = self.mi
        mi("-ascend-focus aiv 2")
        expected = struct.pack("2f", 129, 130).hex()
        for address in ["--space UB 4", "UB:4", "-o 4 tile", "&tile[1]", "&x[129]",
                        f"-o 516 {mi.value('x')}", f"--space GM -o 516 {mi.value('x')}"]:
            self.assertHas(mi(f"-data-read-memory-bytes {address} 8")["memory"][0],
                           contents=expected)
        self.assertHas(mi("-data-read-memory-bytes &tile[1] 8")["memory"][0], begin=f"{4:#018x}")
        self.assertHas(mi("-data-read-memory-bytes sizes 4")["memory"][0], contents="0a000000")
        self.assertIn("invalid memory type", mi.refuse("-data-read-memory-bytes --space XY 0 4"))
        self.assertIn("write UB:0x200", mi.refuse("-data-read-memory-bytes 0x200 4"))
        mi.refuse("-data-read-memory-bytes UB:0x10000000 4")
        mi("-data-write-memory-bytes x 0000803f")
        self.assertEqual(float(mi.value("x[0]")), 1)

    def test_code_and_registers(self):
        mi, pc = self.mi, self.stop["frame"]["addr"]
        line = mi('-data-disassemble -s $pc -e "$pc + 8" -- 5')["asm_insns"][0]
        self.assertHas(line, line=line_of("scale.asc", "call"))
        self.assertEqual([int(code["address"], 16) for code in line["line_asm_insn"]],
                         [int(pc, 16), int(pc, 16) + 4])
        host = set(mi("-data-list-register-names --thread 1")["register-names"])
        names = mi("-data-list-register-names")["register-names"]
        self.assertEqual(set(names[:len(host)]), {""})
        values = mi(f"-data-list-register-values x {names.index('PC')}")["register-values"]
        self.assertHas(values[0], value=pc)

    def test_what_a_core_cannot_do(self):
        self.mi("-var-create count * count")
        for command in ["-exec-return", f"-exec-jump {at('loaded')}", "-var-assign count 1"]:
            self.assertIn("cannot be", self.mi.refuse(command))
        self.assertEqual(self.mi.value("count"), "100")

    def test_tables(self):
        mi = self.mi
        self.assertEqual(mi("-ascend-info-devices")["devices"][0]["aiv"], list("0123"))
        self.assertEqual([row["block"] for row in mi("-ascend-info-blocks")["blocks"]], [*"0123"])
        self.assertHas(mi("-ascend-info-tasks")["tasks"][0], kernel="scale")
        self.assertHas(mi("-ascend-info-stream")["streams"][0], type="aiv")
        self.assertHas(mi("-ascend-info-cores")["cores"][0], stop_reason="breakpoint 1.1")
        self.assertHas(mi("-ascend-info-args")["arguments"][0], name="x")


class Interruption(TestCase):
    def test_a_kernel_that_never_ends(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "spin.cpp").write_text("""#include "kernel_operator.h"
            extern "C" __global__ __vector__ void spin() {
              for (volatile int i = 0;; i = i + 1) {}
            }""")
        subprocess.run(["msdebug-cc", "-g", "-c", "spin.cpp", "-o", "spin.o"],
                       cwd=folder, check=True)
        mi = self.start("--args", BUILD / "bin/msdebug-launch", "--simulator", "Ascend910B1",
                        folder / "spin.o")
        mi.run_to("spin.cpp:3")
        mi("-exec-continue", "^running")
        mi("-exec-interrupt")
        self.assertHas(mi.wait_for_stop(), signal_name="SIGINT", is_device="true")
        self.assertHas(mi("-stack-info-frame")["frame"], func="spin")


class Faults(TestCase):
    def test_live(self):
        mi = self.start(BUILD / "example/fault/fault")
        self.assertHas(mi.resume("-exec-run"), reason="signal-received", signal_name="MTE_ERROR",
                       is_device="true")
        self.assertHas(mi("-ascend-explain")["failures"][0], kernel="lookup")

    def test_core_file(self):
        mi = self.start()
        mi(f"-target-select core {quote(BUILD / 'test/cores/a2_aiv_single.core')}", "^connected")
        stop = mi.wait_for_stop()
        self.assertHas(stop, signal_name="VEC_ERROR", is_device="true")
        self.assertHas(stop["frame"], func="demo::Scale", line="7")
        self.assertEqual(mi.value("value"), "133")
        self.assertHas(mi("-ascend-info-summary"), chip="A2/A3", kernel="add_custom")
        mi.refuse("-exec-continue")
        self.assertEqual(mi.value("factor"), "3")

    def test_simt_threads(self):
        mi = self.start("--core", BUILD / "test/cores/a5_simt.core")
        warps = mi("-ascend-info-threads")["warps"]
        thread = next(warp["first"] for warp in warps if warp["active-mask"] == "0xffffffff")
        mi(f"-ascend-focus thread {' '.join(thread)}")
        self.assertHas(mi("-ascend-info-threads"), focus=thread)


unittest.main()
