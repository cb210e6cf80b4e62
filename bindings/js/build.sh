#!/bin/sh
# What `make npm` runs. It leaves build/kerf-csg.tgz, and the same unpacked in build/js/package.
set -eu
cd "$(dirname "$0")/../.."
source=$PWD/bindings/js
package=build/js/package

cmake -S "$source/native" -B build/js/wasm -G Ninja --log-level=WARNING --no-warn-unused-cli \
    -DCMAKE_TOOLCHAIN_FILE="$source/native/wasi.cmake" "$@"
cmake --build build/js/wasm

rm -rf $package
node_modules/.bin/tsc -p "$source"
echo '{"type": "module"}' >build/js/modules/package.json
for module in kernel pace map; do
    node "$source/embed.mjs" build/js/wasm/$module.small.wasm build/js/modules/wasm/${module}_code.js
done
node_modules/.bin/vite build --config "$source/vite.config.mjs"
mkdir -p $package/node_modules
cp -R node_modules/@bjorn3 $package/node_modules/
cp "$source/package.json" "$source/README.md" LICENSE $package
mv "build/$(npm pack --silent --pack-destination build ./$package)" build/kerf-csg.tgz
ln -sfn ../$package node_modules/kerf-csg # for the playground, the tests and the benchmark
echo "The package is build/kerf-csg.tgz."
