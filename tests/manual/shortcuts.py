"""Every way in which the test runs a command differently from how the manual shows it.

Each entry is a pattern and its replacement. prelude.sh has the functions that they call.
"""

import re
import shutil

from inputs import BUILD

# These do not do their real work here. Each comment says why, and what else covers them.
DRY = [
    # It would build all of Kerf again, or write outside the test's folder. CI runs `make test`,
    # and package_installed and package_archives install and package. `make run` has no other test.
    (r"(?:^|(?<=&& ))(?:sudo )?make\b", r'make -n -C "$ROOT"'),
    # They make builds of their own, and fresh-debian needs root and a network. The tests fuzz_*
    # replay the fuzz targets' inputs, and CI runs `scripts/platforms mips`.
    (r"^scripts/(fuzz|platforms|fresh-debian)\b", r"check_arguments \g<0>"),
    # They only measure times, at length, and have no smaller form. No other test runs them.
    (r"^(?:kerf record -o \S+ -- )?(build/kerf-(?:ratios|meter-cost))$", r"test -x \1"),
]

# These do the same work, but less of it or with nobody at the keyboard.
SHORTENED = [
    (r"kerf play \S+(?= |$)(?!.*--route)", r"\g<0> --headless --frames 2 --size 96x54"),
    (r"--route \S+", r"\g<0> --size 96x54"),
    (r"--frames 40\b", "--frames 3"),
    (r"kerf compare --vary reuse", r"\g<0> --runs 2"),
    (r"kerf bench(?!.*--(?:scenario|level))", r"\g<0> --scenario single_center_cut"),
    (r"crater_field_2000", "common_box_chain_64"),
    (r"test_csg_soak 1000000", "test_csg_soak 200"),
    (r"^.* --watch\b", r"stop_after_a_line \g<0>"),
    (r"^kerf top \d+", "with_pid_of_game kerf top"),
    # A limit on a time would make the test depend on the machine's speed.
    (r"^scripts/suite.py", r"\g<0> --counts-only --scenario idle --frames 4 --size 96x54"),
    (r"^scripts/reel.py", r"\g<0> --level e1m1.map --frames 2 --size 96x54 --quality low"),
]

# scripts/setup does not install these, so they are used only where they are present.
OPTIONAL = [
    (r"build/kerf-manifold",
     r"\g<0>" if (BUILD / "kerf-manifold").exists() else "bench/manifold/adapter.mjs"),
    (r"^/usr/bin/time -f \S+", r"\g<0>" if shutil.which("/usr/bin/time") else ""),
]

SHORTCUTS = DRY + SHORTENED + OPTIONAL


def shortened(commands):
    for pattern, replacement in SHORTCUTS:
        commands = re.sub(pattern, replacement, commands, flags=re.M)
    return commands
