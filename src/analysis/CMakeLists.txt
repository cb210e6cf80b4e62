pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
find_library(csv_library csv) # it has no pkg-config file
if(NOT csv_library)
  message(FATAL_ERROR "libkerf-io needs libcsv")
endif()

file(GLOB_RECURSE analysis_sources CONFIGURE_DEPENDS *.c)
target_sources(kerf-io PRIVATE ${analysis_sources})
target_link_libraries(kerf-io PRIVATE PkgConfig::zstd ${csv_library})

# The HTML report's style and script are compiled in, so that the command needs no other file.
foreach(asset css js)
  set(path ${CMAKE_CURRENT_SOURCE_DIR}/report/page.${asset})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," page_${asset} "${bytes}")
endforeach()
file(CONFIGURE OUTPUT page_assets.c CONTENT
  "const unsigned char kerf_page_style[] = {@page_css@0}, kerf_page_script[] = {@page_js@0};\n")
target_sources(kerf-io PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_assets.c)
