#!/bin/sh
# usage: test_builds.sh CC ROOT. Checks the builds that differ from the usual one.
set -eu
cc=$1
root=$2
macros=$root/tests/meter/every_macro.c

compile() {
    "$cc" -O2 -Wall -Wextra -Wconversion -Werror -I"$root/include" -I"$root/src" "$@"
}

# instructions FLAG...: without their operands, since labels and registers may be numbered otherwise.
instructions() {
    compile -S -o - "$@" "$macros" | grep -E '^[[:space:]]+[a-z]' | awk '{ print $1 }'
}

echo "The level off leaves no instruction, and the others do"
plain=$(instructions)
[ "$(instructions -DWITH_MACROS -DKERF_METER_LEVEL=0)" = "$plain" ]
[ "$(instructions -DWITH_MACROS)" != "$plain" ]

echo "The core compiles with the level off"
for layer in csg pace scene; do
    grep -l kerf/meter.h "$root/src/$layer"/*.c | while read -r file; do
        compile -fsyntax-only -DKERF_METER_LEVEL=0 "$file"
    done
done

echo "The header is C++ too"
for level in 0 1 2; do
    compile -x c++ -fsyntax-only -DWITH_MACROS -DKERF_METER_LEVEL=$level "$macros"
done

echo "A freestanding build needs only memcpy and memset, and has one layout on a 32-bit target"
files=
for name in bare frames hud registry view zones; do
    files="$files $name.o"
    compile -ffreestanding -fno-stack-protector -DKERF_FREESTANDING -c "$root/src/meter/$name.c"
    [ "$(uname -m)" != x86_64 ] ||
        compile -m32 -ffreestanding -DKERF_FREESTANDING -fsyntax-only "$root/src/meter/$name.c"
done
# shellcheck disable=SC2086 # one word for each file
"$cc" -r -nostdlib $files -o bare_meter.o
[ -z "$(nm -u bare_meter.o | awk '$2 !~ /^(memcpy|memset|_GLOBAL_OFFSET_TABLE_)$/')" ]
