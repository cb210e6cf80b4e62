if(CMAKE_CROSSCOMPILING)
  add_library(kerf_cmocka STATIC support/cmocka/cmocka.c)
  target_include_directories(kerf_cmocka PUBLIC support/cmocka)
  set(cmocka kerf_cmocka)
else()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
  set(cmocka PkgConfig::cmocka)
endif()

add_custom_target(thread_tests)

# kerf_add_test(NAME SOURCES a.c... [LIBRARIES lib...] [LABELS label...])
# Tests with the label "threads" also run under ThreadSanitizer, and thread_tests builds them.
function(kerf_add_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES;LABELS" ${ARGN})
  add_executable(test_${name} ${arg_SOURCES})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE ${arg_LIBRARIES} kerf_test_support)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES LABELS "${arg_LABELS}")
  if(threads IN_LIST arg_LABELS)
    add_dependencies(thread_tests test_${name})
  endif()
endfunction()

if(KERF_TOOLS)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
endif()

# These start first, so that no core idles at the end of a run while one of them finishes.
set(slowest_tests acceptance_answers manual_examples package_archives package_subproject
    tools_damage tools_exported viewer_builder_room viewer_builder_window viewer_pixels
    viewer_play viewer_suite)

# kerf_add_script_test(PREFIX NAME [VARIABLE=VALUE...]) runs test_NAME.py against the built command.
function(kerf_add_script_test prefix name)
  add_test(NAME ${prefix}_${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_property(TEST ${prefix}_${name} PROPERTY ENVIRONMENT ${ARGN}
    KERF=$<TARGET_FILE:kerf_cli> KERF_SANITIZE=${KERF_SANITIZE}
    PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/acceptance:${PROJECT_SOURCE_DIR}/tests/tools)
  if(${prefix}_${name} IN_LIST slowest_tests)
    set_property(TEST ${prefix}_${name} PROPERTY COST 100)
  endif()
endfunction()

add_library(kerf_test_support STATIC support/support.c)
target_link_libraries(kerf_test_support PUBLIC kerf ${cmocka})

# An instrumented library needs a runtime that the manual's commands do not link.
set(links_as_users_do ON)
if(KERF_SANITIZE OR KERF_TRACY OR CMAKE_CROSSCOMPILING OR CMAKE_C_FLAGS MATCHES "coverage|profile|sanitize")
  set(links_as_users_do OFF)
endif()

add_subdirectory(base)
add_subdirectory(csg)
add_subdirectory(bench)
add_subdirectory(meter)
add_subdirectory(pace)
add_subdirectory(scene)
add_subdirectory(platforms)
if(KERF_TOOLS)
  kerf_add_script_test(tree layers)
  add_subdirectory(level)
  add_subdirectory(tools)
  add_subdirectory(editor)
  add_subdirectory(saving)
  add_subdirectory(fuzz)
  add_subdirectory(acceptance)
  add_subdirectory(commands)
  add_subdirectory(released)
  add_subdirectory(manual)
  add_subdirectory(package)
  if(KERF_VIEWER)
    add_subdirectory(viewer)
  endif()
endif()
