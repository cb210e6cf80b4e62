kerf_add_test(analysis_contention SOURCES test_contention.c LIBRARIES kerf-io)

add_executable(kerf_recorded recorded.c)
target_link_libraries(kerf_recorded PRIVATE kerf)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(name export record verdict preload)
  add_test(NAME analysis_${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_property(TEST analysis_${name} PROPERTY ENVIRONMENT
    KERF=$<TARGET_FILE:kerf_cli> KERF_RECORDED=$<TARGET_FILE:kerf_recorded>
    KERF_SANITIZE=${KERF_SANITIZE} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/acceptance)
endforeach()
set_tests_properties(analysis_verdict PROPERTIES RUN_SERIAL ON)
set_tests_properties(analysis_preload PROPERTIES SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=")
