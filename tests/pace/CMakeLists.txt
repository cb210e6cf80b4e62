foreach(name clock governor store)
  kerf_add_test(pace_${name} SOURCES test_${name}.c)
endforeach()
foreach(name jobs history)
  kerf_add_test(pace_${name} SOURCES test_${name}.c LABELS threads)
endforeach()

if(KERF_TOOLS)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_test(NAME pace_govern COMMAND Python3::Interpreter -B -m unittest -v test_govern
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_property(TEST pace_govern PROPERTY ENVIRONMENT
    KERF=$<TARGET_FILE:kerf_cli> PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/acceptance)
endif()
