#!/bin/sh
# Usage: test_portable.sh SOURCE_FOLDER LIBKERF FLAG...
# Compiles for Windows all that `kerf` is made of away from Linux, and lists what that calls. Only
# libkerf, the portable libraries and ISO C may answer, and of ISO C nothing that takes a path.
# The flags find those libraries' headers. Exits with 77 where there is no MinGW.
set -eu
export LC_ALL=C
root=$1 core=$2
shift 2
tool=x86_64-w64-mingw32
command -v $tool-gcc > /dev/null || exit 77
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$root"

# Their headers lie among this system's own, which MinGW must not see.
for header in csv.h popt.h zstd.h zstd_errors.h zlib.h zconf.h yajl/yajl_parse.h stb_image.h \
    assimp/scene.h zip.h zipconf.h webp/decode.h meshoptimizer.h; do
    path=$(echo "#include <$header>" | cc "$@" -M -x c - | tr ' ' '\n' | grep -m 1 "/$header\$")
    case $header in
    yajl/* | assimp/* | webp/*) ln -s "$(dirname "$path")" "$work/${header%/*}" ;;
    stb_*) ln -s "$(dirname "$path")"/stb_image*.h "$work" ;;
    *) ln -s "$path" "$work" ;;
    esac
done

bench=$(tr -d '\n' < bench/CMakeLists.txt | grep -o 'add_library([^)]*' | grep -o '[a-z_]*\.c\b')
{
    find src/text src/level src/tools app/stage app/cli -name '*.c' ! -path '*/record/*' ! -path '*/linux/*'
    for file in $bench; do echo "bench/$file"; done
} | xargs $tool-gcc -std=c11 -D_POSIX_C_SOURCE=200809L -Wall -Wextra -Wvla -Werror \
    -Iinclude -Isrc -Iapp -Iapp/cli -Iapp/stage -Ibench -isystem "$work" -r -nostdlib -o "$work/all.o"

libraries='yajl_.*|ZSTD_.*|inflate.*|csv_.*|popt.*|stbi_.*|ai[A-Z].*|zip_.*|WebP.*|meshopt_.*'
embedded='kerf_(page_style|[a-z]+_script)'
compiler='_+(chkstk_ms|main|errno|acrt_iob_func|mingw_(v?(f|sn)?printf|strtod)|fpclassifyf?|isnanf?|setjmp)'
stdio='fclose|ferror|fflush|fputc|fputs|fread|fseek|fwrite|getc|putchar|puts'
stdlib='abort|abs|bsearch|free|getenv|llabs|longjmp|malloc|qsort|signal|strtoll?|strtoul|strtoull'
string='mem(chr|cmp|cpy|move|set)|str(chr|cmp|cpy|cspn|error|len|ncmp|pbrk|rchr|spn|str)'
math='(acos|atan2?|cbrt|ceil|copysign|cos|exp|floor|fmax|fmin|fmod|hypot|l?l?round|log|log2|log10|pow|sin|sqrt|tan)f?'
nm -g --defined-only "$core" | awk 'NF == 3 { print $3 }' > "$work/core"
$tool-nm -u "$work/all.o" | awk '{ sub(/^__imp_/, "", $2); print $2 }' | sort -u > "$work/called"
grep -qx kerf_file_open "$work/called"
if grep -vxFf "$work/core" "$work/called" |
    grep -vxE "$libraries|$embedded|$compiler|$stdio|$stdlib|$string|$math"; then
    echo "Put the calls above behind src/base, or, if they are ISO C and take no path, in $0." >&2
    exit 1
fi
