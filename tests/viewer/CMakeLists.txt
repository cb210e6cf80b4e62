find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(names play builder)
if(NOT KERF_SANITIZE)
  list(APPEND names pixels levels suite window builder_window)
endif()
foreach(name ${names})
  add_test(NAME viewer_${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  # The graphics driver keeps memory to the end. The viewer's own is counted by --cycles.
  set_property(TEST viewer_${name} PROPERTY ENVIRONMENT KERF=$<TARGET_FILE:kerf_cli>
    ASAN_OPTIONS=detect_leaks=0 PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/acceptance)
  set_tests_properties(viewer_${name} PROPERTIES SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=")
endforeach()
