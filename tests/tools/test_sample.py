"""kerf record --sample, and what the other commands make of its stacks."""

import ctypes
import json
import os
import shutil
import struct
import zlib

from captures import CaptureTest, kerf
from harness import KERF, run

SAMPLED = os.environ.get("KERF_SAMPLED")


def forbid_perf_events():
    """As a container's seccomp profile does: perf_event_open fails with EPERM."""
    rules = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *rule) for rule in [
        (0x20, 0, 0, 0), (0x15, 0, 1, 298), (0x06, 0, 0, 0x50001), (0x06, 0, 0, 0x7FFF0000)]))
    program = struct.pack("HP", 4, ctypes.addressof(rules))
    prctl = ctypes.CDLL(None).prctl
    assert prctl(38, 1, 0, 0, 0) == 0 and prctl(22, 2, program, 0, 0) == 0


def block(kind, sequence, payload):
    header = b"KBLK" + struct.pack("<BBHIIII", kind, 0, 0, 0, sequence, len(payload), len(payload))
    return header + struct.pack("<I", zlib.crc32(header + payload)) + payload


class SampleTest(CaptureTest):
    def report(self, *flags):
        return json.loads(run(KERF, "report", self.capture, "--json", *flags))

    def functions(self, *flags):
        return {function["name"]: function for function in self.report(*flags)["functions"]}


class Recorded(SampleTest):
    def sample(self, *command):
        done = self.record(*command, flags=["--sample"])
        self.assertEqual(done.returncode, 0, done.stderr)
        if "no stacks are sampled" in done.stderr:
            self.skipTest(done.stderr)

    def test_shares_and_the_function_behind_the_hitches(self):
        program = shutil.copy(SAMPLED, self.folder / "game")
        self.sample(program, "1000")
        os.remove(program)
        report, functions = self.report(), self.functions()
        self.assertEqual((report["verdict"], report["complete"]), ("instrumented", True))
        simulate, draw = functions["simulate"]["self_share"], functions["draw"]["self_share"]
        self.assertAlmostEqual(simulate / (simulate + draw), 0.7, delta=0.05)
        self.assertGreater(functions["main"]["total_share"], 0.95)
        self.assertAlmostEqual(sum(f["self_share"] for f in functions.values()), 1)
        blamed = {hitch["frame"] for hitch in report["hitches"] for cause in hitch["functions"]
                  if (cause["name"], cause["innermost"]) == ("load_texture", "decode")}
        self.assertLessEqual(blamed, set(range(26, 1000, 50)))
        self.assertGreaterEqual(len(blamed), 15)
        self.assertIn("load_texture, mostly in decode", run(KERF, "report", self.capture))

    def test_samples_know_their_zone(self):
        self.sample(SAMPLED, "100", "zones")
        functions = self.functions()
        self.assertEqual((functions["simulate"]["zone"], functions["draw"]["zone"]),
                         ("physics", None))

    def test_a_thread_of_a_grandchild_with_no_meter_unwinds_through_libraries(self):
        self.sample("sh", "-c", '"$0" 0 thread; true', SAMPLED)
        self.assertGreater(self.functions()["read_clocks"]["total_share"], 0.5)
        self.assertRegex(self.export("run.folded"), r"(?m)^kerf_sampled;.*;read_clocks;.*clock_get")

    def test_compare_names_the_function_that_grew(self):
        self.sample("true")
        done = kerf("compare", "--json", "--sample", "--runs", "3", "--run", f"{SAMPLED} 100",
                    f"{SAMPLED} 100 more")
        result = json.loads(done.stdout)
        self.assertEqual((result["result"], result["functions"][0]["name"]),
                         ("inconclusive", "simulate"))

    def test_where_it_is_forbidden_the_rest_is_recorded(self):
        if os.uname().machine != "x86_64":
            self.skipTest("the filter names a call of x86-64")
        done = self.record(SAMPLED, "10", flags=["--sample"], preexec_fn=forbid_perf_events)
        self.assertEqual(done.returncode, 0)
        self.assertIn("perf_event_paranoid", done.stderr)
        report = self.report()
        self.assertEqual((report["streams"][0]["frames"], report["functions"]), (10, []))
        self.assertNotEqual(report["verdict"], "instrumented")
        refused = kerf("export", self.capture, "-o", self.folder / "run.folded")
        self.assertIn("--sample", refused.stderr)
        self.assertFalse((self.folder / "run.folded").exists())


class Stored(SampleTest):
    """Blocks written by hand, from docs/captures.md."""
    PAYLOAD = (b"\2\7\7" b"\0game\0" b"\3" b"\1main\0" b"\2a;b\n\xe9\0" b"\2"
               b"\2\7\7" b"\0" b"\1" b"\1"
               b"\2\7\7" b"\0" b"\1" b"\1")

    def store(self, payload):
        self.capture.write_bytes(b"KERFCAP\n" + struct.pack("<II", 2, 0) + block(4, 0, payload)
                                 + block(3, 1, b""))

    def test_recursion_counts_once(self):
        self.store(self.PAYLOAD)
        self.assertEqual(
            [(f["name"], round(3 * f["self_share"]), round(3 * f["total_share"]))
             for f in self.report()["functions"]], [("main", 2, 3), ("a;b\né", 1, 1)])

    def test_exports(self):
        self.store(self.PAYLOAD)
        self.assertEqual(self.export("run.folded"), "game;main;a:b é;a:b é 1\ngame;main 2\n")
        speedscope = json.loads(self.export("run.speedscope.json"))
        (profile,) = speedscope["profiles"]
        names = [frame["name"] for frame in speedscope["shared"]["frames"]]
        self.assertEqual([[names[i] for i in stack] for stack in profile["samples"]],
                         [["main", "a;b\né", "a;b\né"], ["main"], ["main"]])
        self.assertAlmostEqual(sum(profile["weights"]), profile["endValue"])

    def test_a_damaged_block_is_a_loss_and_no_failure(self):
        for at in range(len(self.PAYLOAD)):
            for payload in self.PAYLOAD[:at], self.PAYLOAD[:at] + b"\xff" + self.PAYLOAD[at + 1:]:
                self.store(payload)
                self.assertLessEqual(self.report()["sample_count"], 3)
        self.store(self.PAYLOAD[:-1])
        report = self.report()
        self.assertEqual((report["complete"], report["sample_count"]), (False, 2))
