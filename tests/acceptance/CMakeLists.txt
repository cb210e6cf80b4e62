foreach(name answers bench bench_manifold bench_reference formats lighting meshes sample save threads)
  kerf_add_script_test(acceptance ${name})
  set_tests_properties(acceptance_${name} PROPERTIES
    LABELS acceptance SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=")
endforeach()
set_property(TEST acceptance_threads APPEND PROPERTY LABELS threads)
add_dependencies(thread_tests kerf_cli)

if(TARGET kerf-manifold)
  set_property(TEST acceptance_bench_manifold APPEND PROPERTY ENVIRONMENT
    KERF_MANIFOLD=$<TARGET_FILE:kerf-manifold>)
endif()
