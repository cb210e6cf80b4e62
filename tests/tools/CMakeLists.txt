kerf_add_test(tools_contention SOURCES test_contention.c LIBRARIES kerf_tools)

# A process with two descriptors for one client of a GPU, as /proc would show it.
set(proc ${CMAKE_CURRENT_BINARY_DIR}/proc)
file(MAKE_DIRECTORY ${proc}/7/fd)
foreach(descriptor 4 5)
  file(CREATE_LINK /dev/dri/renderD128 ${proc}/7/fd/${descriptor} SYMBOLIC)
  file(WRITE ${proc}/7/fdinfo/${descriptor} "drm-client-id:\t3\ndrm-engine-render:\t30000000 ns\n"
    "drm-engine-capacity-video:\t2000000\ndrm-engine-video:\t5000000 ns\n")
endforeach()
target_compile_definitions(test_tools_contention PRIVATE MOCK_PROC="${proc}")

add_executable(kerf_recorded recorded.c)
target_link_libraries(kerf_recorded PRIVATE kerf)

foreach(name export exported record verdict)
  kerf_add_script_test(tools ${name} KERF_RECORDED=$<TARGET_FILE:kerf_recorded>)
endforeach()
set_tests_properties(tools_verdict PROPERTIES RUN_SERIAL ON LABELS quiet)

# Built as a release would be, whatever this build is.
add_executable(kerf_sampled sampled.c)
target_link_libraries(kerf_sampled PRIVATE kerf)
target_compile_options(kerf_sampled PRIVATE -O2 -fomit-frame-pointer -fno-sanitize=all)
kerf_add_script_test(tools sample KERF_SAMPLED=$<TARGET_FILE:kerf_sampled>)
set_tests_properties(tools_sample PROPERTIES SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=")

# A sanitized build has no library to preload.
if(TARGET kerf-preload)
  add_subdirectory(preload)
  kerf_add_script_test(tools preload KERF_PRELOADED=${CMAKE_CURRENT_BINARY_DIR}/preload)
  set_tests_properties(tools_preload PROPERTIES SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=")
endif()

add_subdirectory(logs)
