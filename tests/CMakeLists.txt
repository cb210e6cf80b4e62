find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# kerf_add_test(NAME SOURCES a.c... [LIBRARIES lib...] [LABELS label...])
# Tests with the label "threads" also run under ThreadSanitizer.
function(kerf_add_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES;LABELS" ${ARGN})
  add_executable(test_${name} ${arg_SOURCES})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE ${arg_LIBRARIES} kerf_test_support)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES LABELS "${arg_LABELS}")
endfunction()

add_library(kerf_test_support STATIC support/support.c)
target_link_libraries(kerf_test_support PUBLIC kerf PkgConfig::cmocka)

add_subdirectory(base)
add_subdirectory(csg)
add_subdirectory(meter)
if(KERF_TOOLS)
  add_subdirectory(level)
  add_subdirectory(acceptance)
endif()
