set(names play builder collapse)
if(NOT KERF_SANITIZE)
  list(APPEND names pixels looks levels suite window builder_window builder_room)
endif()
foreach(name ${names})
  # The graphics driver keeps memory to the end. The viewer's own is counted by --cycles.
  kerf_add_script_test(viewer ${name} ASAN_OPTIONS=detect_leaks=0)
  set_tests_properties(viewer_${name} PROPERTIES SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=")
endforeach()
