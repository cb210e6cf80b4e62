kerf_add_test(analysis_numbers SOURCES test_numbers.c LIBRARIES kerf-io)

add_executable(kerf_dumped dumped.c)
target_link_libraries(kerf_dumped PRIVATE kerf)

foreach(name readers report compare gate page faults)
  kerf_add_script_test(analysis ${name}
    KERF_DUMPED=$<TARGET_FILE:kerf_dumped>
    KERF_FAULTS=$<TARGET_FILE:example_faults>)
endforeach()
set_tests_properties(analysis_faults PROPERTIES RUN_SERIAL ON LABELS quiet)
