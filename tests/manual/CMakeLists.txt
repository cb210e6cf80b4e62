kerf_add_script_test(manual links)

if(links_as_users_do)
  add_executable(manual_replay replay.c)
  target_link_libraries(manual_replay PRIVATE kerf_fuzz)

  kerf_add_script_test(manual examples KERF_BUILD=${PROJECT_BINARY_DIR}
    KERF_INSTALL=$<BOOL:${KERF_INSTALL}> KERF_LIBDIR=${CMAKE_INSTALL_LIBDIR})
  # It installs Kerf, which writes the build folder's list of installed files.
  set_tests_properties(manual_examples PROPERTIES RESOURCE_LOCK install)
endif()
