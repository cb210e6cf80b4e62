# kerf_add_bundled_io(TARGET): a copy of libkerf-io for a binding, which must bring all that it needs.
# It links no package. stb is compiled in, and YAJL is left to the caller.
function(kerf_add_bundled_io target)
  # The packages' headers lie among this system's own, which a cross compiler must not see.
  set(headers ${CMAKE_CURRENT_BINARY_DIR}/packages)
  file(MAKE_DIRECTORY ${headers})
  foreach(name yajl assimp webp zip.h zipconf.h meshoptimizer.h stb_image.h stb_image_write.h)
    find_path(folder_of_${name} ${name} PATHS /usr/include /usr/local/include PATH_SUFFIXES stb REQUIRED)
    file(CREATE_LINK ${folder_of_${name}}/${name} ${headers}/${name} SYMBOLIC)
  endforeach()

  set(stb ${CMAKE_CURRENT_BINARY_DIR}/stb.c)
  file(CONFIGURE OUTPUT ${stb} CONTENT "#include <stb_image.h>\n#include <stb_image_write.h>\n")
  set_property(SOURCE ${stb} PROPERTY COMPILE_OPTIONS -w)
  set_property(SOURCE ${stb} PROPERTY COMPILE_DEFINITIONS STB_IMAGE_IMPLEMENTATION STBI_NO_STDIO
               STB_IMAGE_WRITE_IMPLEMENTATION STBI_WRITE_NO_STDIO)

  set(src ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../src)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${src}/level/*.c ${src}/text/*.c)
  add_library(${target} STATIC ${sources} ${stb})
  target_include_directories(${target} SYSTEM PRIVATE ${headers})
  target_link_libraries(${target} PUBLIC kerf ${CMAKE_DL_LIBS})
  # Loading and saving are not where a binding spends its time, and -O3 would make them far larger.
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Os>)

  # These are loaded only for a level that needs them, and it gets a message if one is missing.
  foreach(name assimp zip webp meshoptimizer)
    set(file lib${name}.dll)
    if(UNIX)
      find_library(path_of_${name} ${name} REQUIRED)
      execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${path_of_${name}} OUTPUT_VARIABLE listing)
      string(REGEX REPLACE ".*SONAME +([^\n]+).*" "\\1" file "${listing}")
    elseif(NOT WIN32)
      set(file lib${name})
    endif()
    string(TOUPPER KERF_${name}_FILE macro)
    target_compile_definitions(${target} PRIVATE ${macro}="${file}")
  endforeach()
endfunction()
