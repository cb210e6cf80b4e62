# How all of Kerf's own code is compiled. None of it reaches a project that has Kerf as a subproject.
include_directories(src)
add_compile_definitions(_POSIX_C_SOURCE=200809L)

# Fused multiply-add would make snapping, and so the mesh, depend on the processor.
if(MSVC)
  add_compile_options(/W3 /fp:precise /experimental:c11atomics $<$<BOOL:${KERF_WERROR}>:/WX>)
  set(math_library "")
else()
  add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wvla -ffp-contract=off -fno-math-errno
                      $<$<BOOL:${KERF_WERROR}>:-Werror>)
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
