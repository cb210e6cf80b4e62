pkg_check_modules(yajl REQUIRED IMPORTED_TARGET GLOBAL yajl)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET GLOBAL assimp)

file(GLOB_RECURSE level_sources CONFIGURE_DEPENDS *.c ../text/*.c)
kerf_add_library(kerf-io io ${level_sources})
target_link_libraries(kerf-io PUBLIC kerf)
kerf_link_packages(kerf-io yajl stb assimp)
kerf_add_shared_library(kerf-io HEADERS level editing ABOVE kerf)
