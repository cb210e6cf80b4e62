# The recorder, logs, report, compare and gate. They are part of the commands, and are not installed.
pkg_check_modules(compression REQUIRED IMPORTED_TARGET GLOBAL libzstd zlib)
find_library(csv_library csv) # it has no pkg-config file
if(NOT csv_library)
  message(FATAL_ERROR "The kerf command needs libcsv")
endif()

file(GLOB_RECURSE tools_sources CONFIGURE_DEPENDS *.c)
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  list(FILTER tools_sources EXCLUDE REGEX "/tools/record/[^/]*$")
endif()

# The pages' style and scripts are compiled in, so that the command needs no other file.
kerf_embed(${CMAKE_CURRENT_SOURCE_DIR}/writing/page.css kerf_page_style embedded)
foreach(name plot tables data tracks timeline frames report compare)
  kerf_embed(${CMAKE_CURRENT_SOURCE_DIR}/scripts/${name}.js kerf_${name}_script embedded)
endforeach()

add_library(kerf_tools STATIC ${tools_sources} ${embedded})
target_link_libraries(kerf_tools PUBLIC kerf-io
                      PRIVATE PkgConfig::compression PkgConfig::yajl PkgConfig::stb ${csv_library})

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  pkg_check_modules(unwinding REQUIRED IMPORTED_TARGET GLOBAL libdw libelf)
  target_link_libraries(kerf_tools PRIVATE PkgConfig::unwinding)
endif()
