# How all of Kerf's own code is compiled. None of it reaches a project that has Kerf as a subproject.
include_directories(${CMAKE_CURRENT_LIST_DIR}/../src)
add_compile_definitions(_POSIX_C_SOURCE=200809L)

# The kernel's error bounds and its checks for NaN need IEEE 754 arithmetic, and fused multiply-add
# would make the mesh depend on the processor. These flags follow those of a host project, and so
# overrule its -ffast-math or -Ofast. SHELL keeps CMake from dropping one that the host also gives.
if(MSVC)
  add_compile_options(/W3 /fp:precise /experimental:c11atomics $<$<BOOL:${KERF_WERROR}>:/WX>)
  set(math_library "")
else()
  add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wvla $<$<BOOL:${KERF_WERROR}>:-Werror>
                      "SHELL:-ffp-contract=off -fno-fast-math -ffp-contract=off -fno-math-errno")
  if(CMAKE_C_COMPILER_ID STREQUAL GNU AND NOT top_level) # clang-tidy does not know this one
    add_compile_options(-fno-single-precision-constant)
  endif()
  # The x87 unit, which is the default on 32-bit x86, keeps more bits than a double has.
  include(CheckCSourceCompiles)
  check_c_source_compiles("
    #if (defined(__i386__) || defined(__x86_64__)) && __FLT_EVAL_METHOD__ != 0
    #error
    #endif
    int main(void) { return 0; }" KERF_ROUNDS_EACH_OPERATION)
  if(NOT KERF_ROUNDS_EACH_OPERATION)
    add_compile_options(-msse2 -mfpmath=sse)
  endif()
  set(math_library m)
  if(MINGW)
    add_compile_options(-Wno-float-conversion) # its own isfinite and isnan set that off
  endif()
endif()

if(KERF_VALIDATE)
  add_compile_definitions(KERF_VALIDATE)
endif()
if(KERF_SANITIZE)
  add_compile_options(-fsanitize=${KERF_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${KERF_SANITIZE})
endif()
