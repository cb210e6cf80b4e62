# The add-on's library, for Linux or for Windows. `make godot` builds both. It must load on a player's
# machine, so it links no package but YAJL's static library, and brings its own copy of libkerf-io.

include(../../cmake/bundled_io.cmake)
kerf_add_bundled_io(godot-io)

file(GLOB native_sources CONFIGURE_DEPENDS native/*.c)
add_library(kerf-godot MODULE ${native_sources})
set_property(TARGET kerf-godot PROPERTY INCLUDE_DIRECTORIES "") # the public headers alone
target_include_directories(kerf-godot SYSTEM PRIVATE ${KERF_GODOT_INTERFACE})
target_link_libraries(kerf-godot PRIVATE godot-io)
target_link_options(kerf-godot PRIVATE $<$<CONFIG:Release>:-s>)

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
