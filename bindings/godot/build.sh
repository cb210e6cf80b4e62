#!/bin/sh
# What `make godot` runs. In build/godot it leaves addons/kerf, the demo with that add-on in it, and a
# zip for the Asset Library. Exits with 77 if no Godot can be had.
set -eu
cd "$(dirname "$0")/../.."
source=$PWD/bindings/godot
out=$PWD/build/godot
addon=$out/addons/kerf

mkdir -p "$out/interface"
if [ ! -f "$out/interface/gdextension_interface.h" ]; then
    (cd "$out/interface" && "$source/../../scripts/godot" --headless --quiet --dump-gdextension-interface)
fi

# build_library PLATFORM CMAKE_ARGUMENT...
build_library() {
    folder=$out/$1
    shift
    cmake -S . -B "$folder" -G Ninja --log-level=WARNING -DKERF_GODOT_INTERFACE="$out/interface" \
        -DKERF_TOOLS=OFF -DKERF_TESTS=OFF -DKERF_SHARED=OFF -DKERF_INSTALL=OFF "$@"
    cmake --build "$folder"
}

build_library linux "$@"
build_library windows -DCMAKE_TOOLCHAIN_FILE="$PWD/cmake/toolchains/windows.cmake" \
    -DCMAKE_C_FLAGS_RELEASE='-O2 -DNDEBUG' "$@"

rm -rf "$out/addons" "$out/demo" "$out/kerf-godot.zip"
mkdir -p "$addon/bin"
cp -R "$source/addon/." LICENSE "$addon"
cp "$out/linux/bindings/godot/libkerf-godot.so" "$addon/bin/libkerf.linux.$(uname -m).so"
cp "$out/windows/bindings/godot/libkerf-godot.dll" "$addon/bin/kerf.windows.x86_64.dll"
cp -R "$source/demo" "$out/demo"
cp -R "$out/addons" "$out/demo"
python3 "$source/demo_level.py" >"$out/demo/yard.map"

# The Asset Library's installer leaves out one folder at the top, unless that is "addons".
(cd "$out" && cmake -E tar cf kerf-godot.zip --format=zip addons)
echo "The add-on is in build/godot/addons/kerf and build/godot/kerf-godot.zip."
echo "To open the demo: scripts/godot --editor --path build/godot/demo"
