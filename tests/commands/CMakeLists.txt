kerf_add_script_test(commands limits)

if(NOT KERF_SANITIZE)
  pkg_get_variable(stb_folder stb includedir)
  add_test(NAME commands_portable COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_portable.sh
           ${PROJECT_SOURCE_DIR} $<TARGET_FILE:kerf> -I${stb_folder})
  set_tests_properties(commands_portable PROPERTIES SKIP_RETURN_CODE 77)
endif()
