pkg_check_modules(yajl REQUIRED IMPORTED_TARGET yajl)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

file(GLOB level_sources CONFIGURE_DEPENDS *.c)
add_library(kerf-io STATIC ${level_sources})
target_link_libraries(kerf-io PUBLIC kerf PRIVATE PkgConfig::yajl PkgConfig::stb)
