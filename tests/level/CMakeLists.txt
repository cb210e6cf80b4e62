add_library(kerf_level_fixture STATIC fixture.c)
target_include_directories(kerf_level_fixture PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(kerf_level_fixture PUBLIC kerf-io kerf_test_support)

foreach(name allocations bad_input edits map_rules map_syntax parts reload scene)
  kerf_add_test(level_${name} SOURCES test_${name}.c LIBRARIES kerf_level_fixture)
endforeach()

# These drive the command, through the acceptance tests' harness.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(name collision command map_save mesh_files)
  add_test(NAME level_${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_property(TEST level_${name} PROPERTY ENVIRONMENT
    KERF=$<TARGET_FILE:kerf_cli> KERF_SANITIZE=${KERF_SANITIZE}
    PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/acceptance)
endforeach()
