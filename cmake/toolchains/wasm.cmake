# WebAssembly with threads, by Emscripten, for programs that Node runs on the real file system.
find_program(KERF_EMCC emcc REQUIRED)
get_filename_component(emscripten ${KERF_EMCC} DIRECTORY)
find_file(KERF_EMSCRIPTEN_TOOLCHAIN cmake/Modules/Platform/Emscripten.cmake
          PATHS ${emscripten} ${emscripten}/../share/emscripten NO_CMAKE_FIND_ROOT_PATH REQUIRED)
include(${KERF_EMSCRIPTEN_TOOLCHAIN})

set(CMAKE_C_FLAGS_INIT "-pthread -msimd128")
string(JOIN " " CMAKE_EXE_LINKER_FLAGS_INIT -sPROXY_TO_PTHREAD -sEXIT_RUNTIME -sNODERAWFS
       -sINITIAL_MEMORY=1GB -sDEFAULT_PTHREAD_STACK_SIZE=1MB
       --pre-js ${CMAKE_CURRENT_LIST_DIR}/wasm_environment.js)
# More would take longer than the tests do.
set(CMAKE_EXE_LINKER_FLAGS_RELEASE_INIT -O1)
set(CMAKE_CROSSCOMPILING_EMULATOR node)
