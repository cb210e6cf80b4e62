#!/usr/bin/env python3
"""Record every scenario of `kerf play` on each video back end present. See docs/play.md."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ["blast", "drill", "saw", "charge", "flame"]
BUDGETS: dict[str, list[str]] = {
    "idle": ["idle"], "route": ["still"], "particles": ["still"], "fires": ["cutting"],
    "bodies": [], "mixed": ["cutting"], **{tool: ["cutting"]
                                           for tool in TOOLS}
}
COLUMNS = [
    "back end", "scenario", "verdict", "frames", "p50 ms", "p99 ms", "own p99 ms", "tier", "budgets"
]
NO_VERDICT = 4

Row = dict[str, Any]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to kerf play.",
                                     allow_abbrev=False)
    parser.add_argument("--level", default=ROOT / "examples/levels/castle.json")
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "build/suite")
    parser.add_argument("--kerf", default=ROOT / "build/kerf")
    parser.add_argument("--scenario", action="append", choices=list(BUDGETS), help="only these")
    parser.add_argument("--throttle", default="1", help="imitate a CPU this many times slower")
    parser.add_argument("--assert", dest="asserts", action="store_true", help="apply the budgets")
    parser.add_argument("--counts-only", action="store_true", help="leave out the budgets on times")
    options, others = parser.parse_known_args()
    options.play_options = others
    return options


def back_ends() -> list[str]:
    displays = {"x11": "DISPLAY", "wayland": "WAYLAND_DISPLAY"}
    return ["offscreen", *(name for name, variable in displays.items() if os.environ.get(variable))]


def run(words: list[Any], statuses: tuple[int, ...] = (0, ), **variables: str) -> Any:
    """Returns the first line of output, which is JSON."""
    done = subprocess.run([str(word) for word in words], stdout=subprocess.PIPE, text=True,
                          env={**os.environ, **variables})
    if done.returncode not in statuses:
        sys.exit(f"{words[0]} {words[1]} ended with status {done.returncode}")
    return json.loads(done.stdout.splitlines()[0])


def judge(options: argparse.Namespace, scenario: str, capture: Path) -> list[Row]:
    names = ["every", *BUDGETS[scenario]]
    if not options.counts_only and scenario != "idle":
        names.append("times")
    checks: list[Row] = []
    for name in names:
        budgets = ROOT / f"bench/budgets/{name}.json"
        words = [options.kerf, "gate", capture, "--budgets", budgets, "--json"]
        checks += run(words, (0, 3, NO_VERDICT))["checks"]
    return checks


def record(options: argparse.Namespace, back_end: str, scenario: str) -> Row:
    stem = options.output / f"{back_end}-{scenario}"
    capture = stem.with_suffix(".kerf")
    headless = ["--headless"] if back_end == "offscreen" else []
    played = run([
        options.kerf, "record", "-o", capture, "--throttle", options.throttle, "--", options.kerf,
        "play", options.level, "--scenario", scenario, "--json", *headless, *options.play_options
    ], SDL_VIDEODRIVER=back_end)
    report = run([options.kerf, "report", capture, "--json", "-o", stem.with_suffix(".html")])
    return {
        "back_end": back_end, "scenario": scenario, "verdict": report["verdict"],
        "page": f"{stem.name}.html", "frames": report["streams"][0], "play": played,
        "checks": judge(options, scenario, capture) if options.asserts else []
    }


def cells(row: Row) -> list[str]:
    times = row["frames"]["p50_ms"], row["frames"]["p99_ms"], row["play"]["own_p99_ms"]
    faults = [
        f"{check['figure']} {check['of'] or ''} {check['result']}" for check in row["checks"]
        if not check["passed"]
    ]
    return [
        row["back_end"], f"[{row['scenario']}]({row['page']})", row["verdict"],
        str(row["play"]["frames_drawn"]), *("-" if ms is None else f"{ms:.2f}" for ms in times),
        row["play"]["tier_name"], "; ".join(faults) or ("held" if row["checks"] else "-")
    ]


def main() -> int:
    options = parse_arguments()
    options.output.mkdir(parents=True, exist_ok=True)
    rows = [
        record(options, back_end, scenario) for back_end in back_ends()
        for scenario in options.scenario or BUDGETS
    ]
    table = [COLUMNS, ["---"] * len(COLUMNS), *map(cells, rows)]
    summary = "".join(f"| {' | '.join(line)} |\n" for line in table)
    (options.output / "summary.md").write_text(summary)
    (options.output / "suite.json").write_text(
        json.dumps({"throttle": float(options.throttle), "runs": rows}, indent=1))
    print(summary, end="")
    results = {check["result"] for row in rows for check in row["checks"]}
    return 3 if "failed" in results else NO_VERDICT if "inconclusive" in results else 0


if __name__ == "__main__":
    sys.exit(main())
