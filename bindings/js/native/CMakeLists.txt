# The npm package's WebAssembly modules. `make npm` builds them, with wasi.cmake.
cmake_minimum_required(VERSION 3.18)
project(kerf-js LANGUAGES C)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_EXECUTABLE_SUFFIX .wasm)
set(CMAKE_C_FLAGS "${CMAKE_C_FLAGS} -DNDEBUG")
get_filename_component(root ../../.. ABSOLUTE)
include(${root}/cmake/flags.cmake)
include(${root}/cmake/bundled_io.cmake)
add_compile_definitions(KERF_METER_LEVEL=0 KERF_SIMD_ONLY)
add_compile_options(-Oz)

file(GLOB sources CONFIGURE_DEPENDS ${root}/src/base/*.c ${root}/src/csg/*.c ${root}/src/csg/*/*.c
     ${root}/src/pace/*.c)
list(FILTER sources EXCLUDE REGEX "/base/(interrupt|process|region|raw_output|held_file|thread_time)")
add_library(kerf STATIC ${sources})
target_include_directories(kerf PUBLIC ${root}/include)

# The download has a budget, so only the files that a profile of the scenarios names are compiled for speed.
string(JOIN "|" hot base/sort base/pool exact/meet exact/simd_wasm exact/predicates exact/geometry world/index shapes/snap
       "boundary/(pieces|outline|seams|tiles|surface|evaluate|classify|conditions|triangulate|stitch)"
       "output/(shading|commit|writer|round)")
list(FILTER sources INCLUDE REGEX "/(${hot})\\.c$")
set_property(SOURCE ${sources} PROPERTY COMPILE_OPTIONS -O2)

kerf_add_bundled_io(kerf-io)

find_program(WASM_OPT wasm-opt REQUIRED)

# add_module(NAME LIBRARY SOURCE...) exports each function that src/NAME_calls.ts declares.
function(add_module name library)
  add_executable(${name} memory.c ${ARGN})
  set_property(TARGET ${name} PROPERTY INCLUDE_DIRECTORIES "") # the public headers alone
  target_link_libraries(${name} PRIVATE ${library})
  set(calls ${root}/bindings/js/src/wasm/${name}_calls.ts)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${calls})
  file(STRINGS ${calls} functions REGEX "^  kerf_")
  list(TRANSFORM functions REPLACE "^  (kerf_[a-z_]+).*" "LINKER:--export=\\1")
  # The stack comes first, so that overflowing it is a trap. Pointers stay below 2^31, since
  # JavaScript reads them as signed.
  target_link_options(${name} PRIVATE -mexec-model=reactor ${functions} LINKER:--export=malloc,--export=free,--export=kerf_status_text
                      LINKER:--stack-first,-z,stack-size=1048576,--max-memory=2147418112,--strip-debug)
  add_custom_command(TARGET ${name} POST_BUILD COMMAND ${WASM_OPT} -O2 --traps-never-happen --zero-filled-memory
                     --strip-producers $<TARGET_FILE:${name}> -o ${name}.small.wasm)
endfunction()

add_module(kernel kerf)
add_module(pace kerf)
add_module(map kerf-io map.c)
# No .map needs JSON, so its reader, which needs setjmp, and YAJL are left as imports that fail.
set_property(SOURCE ${root}/cmake/../src/text/json_read.c PROPERTY HEADER_FILE_ONLY ON)
target_link_options(map PRIVATE LINKER:--import-undefined)
