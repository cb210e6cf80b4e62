find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_test(NAME commands_limits COMMAND Python3::Interpreter -B -m unittest -v test_limits
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_property(TEST commands_limits PROPERTY ENVIRONMENT KERF=$<TARGET_FILE:kerf_cli>
  KERF_SANITIZE=${KERF_SANITIZE} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/acceptance)

if(NOT KERF_SANITIZE)
  pkg_get_variable(stb_folder stb includedir)
  add_test(NAME commands_portable COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_portable.sh
           ${PROJECT_SOURCE_DIR} $<TARGET_FILE:kerf> -I${stb_folder})
  set_tests_properties(commands_portable PROPERTIES SKIP_RETURN_CODE 77)
endif()
