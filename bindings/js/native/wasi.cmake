# WebAssembly with SIMD and no threads, by clang and wasi-libc.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

set(WASI_PREFIX /usr CACHE PATH "The folder that has wasi-libc's include/wasm32-wasi and lib/wasm32-wasi")
# wasi-libc declares errno as local to a thread, but was compiled with a plain one.
string(JOIN " " CMAKE_C_FLAGS_INIT -nostdlibinc -isystem ${WASI_PREFIX}/include/wasm32-wasi
       -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext -D_Thread_local= -D__thread=)
set(CMAKE_EXE_LINKER_FLAGS_INIT "--sysroot=${WASI_PREFIX} -Wno-unused-command-line-argument")
