pkg_check_modules(popt REQUIRED IMPORTED_TARGET popt)

file(GLOB cli_sources CONFIGURE_DEPENDS *.c)
add_executable(kerf_cli ${cli_sources})
target_link_libraries(kerf_cli PRIVATE kerf_bench kerf-io PkgConfig::popt)
set_target_properties(kerf_cli PROPERTIES
  OUTPUT_NAME kerf
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
