find_package(Python3 REQUIRED COMPONENTS Interpreter)

# kerf_add_acceptance_test(NAME [label...]) runs test_NAME.py against the built command.
function(kerf_add_acceptance_test name)
  add_test(NAME acceptance_${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(acceptance_${name} PROPERTIES
    LABELS "acceptance;${ARGN}"
    ENVIRONMENT "KERF=$<TARGET_FILE:kerf_cli>;KERF_SANITIZE=${KERF_SANITIZE}"
    SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=")
endfunction()

kerf_add_acceptance_test(answers)
kerf_add_acceptance_test(bench)
kerf_add_acceptance_test(bench_manifold)
kerf_add_acceptance_test(bench_reference)
kerf_add_acceptance_test(formats)
kerf_add_acceptance_test(sample)
kerf_add_acceptance_test(save)
kerf_add_acceptance_test(threads threads)

if(TARGET kerf-manifold)
  set_property(TEST acceptance_bench_manifold APPEND PROPERTY ENVIRONMENT
    KERF_MANIFOLD=$<TARGET_FILE:kerf-manifold>)
endif()
