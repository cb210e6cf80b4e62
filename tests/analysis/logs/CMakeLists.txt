kerf_add_test(analysis_numbers SOURCES test_numbers.c LIBRARIES kerf-io)

add_executable(kerf_dumped dumped.c)
target_link_libraries(kerf_dumped PRIVATE kerf)

foreach(name readers report compare gate page faults)
  add_test(NAME analysis_${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_property(TEST analysis_${name} PROPERTY ENVIRONMENT
    KERF=$<TARGET_FILE:kerf_cli> KERF_DUMPED=$<TARGET_FILE:kerf_dumped>
    KERF_FAULTS=$<TARGET_FILE:example_faults> KERF_SANITIZE=${KERF_SANITIZE}
    PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/acceptance:${PROJECT_SOURCE_DIR}/tests/analysis)
endforeach()
set_tests_properties(analysis_faults PROPERTIES RUN_SERIAL ON)
