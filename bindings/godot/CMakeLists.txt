# The add-on's library, for Linux or for Windows. `make godot` builds both. It must load on a player's
# machine, so it links no package but YAJL's static library, and brings its own copy of libkerf-io.

# The packages' headers lie among this system's own, which a cross compiler must not see.
set(headers ${CMAKE_CURRENT_BINARY_DIR}/packages)
file(MAKE_DIRECTORY ${headers})
foreach(name yajl assimp webp zip.h zipconf.h meshoptimizer.h stb_image.h stb_image_write.h)
  find_path(folder_of_${name} ${name} PATHS /usr/include /usr/local/include PATH_SUFFIXES stb REQUIRED)
  file(CREATE_LINK ${folder_of_${name}}/${name} ${headers}/${name} SYMBOLIC)
endforeach()

file(GLOB_RECURSE level_sources CONFIGURE_DEPENDS ../../src/level/*.c ../../src/text/*.c)
add_library(godot-io STATIC ${level_sources})
target_include_directories(godot-io SYSTEM PUBLIC ${headers})
target_link_libraries(godot-io PUBLIC kerf ${CMAKE_DL_LIBS})

# These are loaded only for a level that needs them, and it gets a message if one is missing.
foreach(name assimp zip webp meshoptimizer)
  set(file lib${name}.dll)
  if(NOT WIN32)
    find_library(path_of_${name} ${name} REQUIRED)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${path_of_${name}} OUTPUT_VARIABLE listing)
    string(REGEX REPLACE ".*SONAME +([^\n]+).*" "\\1" file "${listing}")
  endif()
  string(TOUPPER KERF_${name}_FILE macro)
  target_compile_definitions(godot-io PRIVATE ${macro}="${file}")
endforeach()

file(GLOB native_sources CONFIGURE_DEPENDS native/*.c)
add_library(kerf-godot MODULE ${native_sources})
set_property(TARGET kerf-godot PROPERTY INCLUDE_DIRECTORIES "") # the public headers alone
target_include_directories(kerf-godot SYSTEM PRIVATE ${KERF_GODOT_INTERFACE})
target_link_libraries(kerf-godot PRIVATE godot-io)
target_link_options(kerf-godot PRIVATE $<$<CONFIG:Release>:-s>)
set_property(SOURCE native/stb.c PROPERTY COMPILE_OPTIONS -w)

if(WIN32)
  target_link_options(kerf-godot PRIVATE -static)
else()
  find_library(static_yajl libyajl_s.a REQUIRED)
  target_link_libraries(godot-io PUBLIC ${static_yajl})
  foreach(target kerf godot-io kerf-godot)
    kerf_make_relocatable(${target})
  endforeach()
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
  file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: kerf_godot_start; local: *; };\n")
  # It is never unloaded, since the meter leaves handlers for the end of each thread.
  target_link_options(kerf-godot PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined
                      LINKER:-z,nodelete)
endif()
