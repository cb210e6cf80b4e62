foreach(name baking baking_levels builder host recovery round_trip)
  kerf_add_test(saving_${name} SOURCES test_${name}.c LIBRARIES kerf_desk)
endforeach()
target_sources(test_saving_host PRIVATE ../csg/host_modes.c)
target_compile_definitions(test_saving_round_trip PRIVATE
  LEVELS="${PROJECT_SOURCE_DIR}/../shared/levels")
set_tests_properties(saving_round_trip PROPERTIES SKIP_RETURN_CODE 77)
target_sources(test_saving_builder PRIVATE likeness.c)
target_sources(test_saving_round_trip PRIVATE likeness.c)
foreach(name baking baking_levels)
  target_sources(test_saving_${name} PRIVATE baked.c likeness.c)
endforeach()
target_compile_definitions(test_saving_baking_levels PRIVATE
  LEVELS="${PROJECT_SOURCE_DIR}/../shared/levels")
set_tests_properties(saving_baking_levels PROPERTIES SKIP_RETURN_CODE 77)

foreach(name bake_cuts files maps)
  kerf_add_script_test(saving ${name})
endforeach()

# It compiles the library again, and so gains nothing from a checked build.
if(NOT KERF_SANITIZE AND NOT KERF_VALIDATE AND NOT CMAKE_CROSSCOMPILING)
  add_executable(plain_host host/main.c)
  target_link_libraries(plain_host PRIVATE kerf)
  kerf_add_script_test(saving fast_math CC=${CMAKE_C_COMPILER} PLAIN_HOST=$<TARGET_FILE:plain_host>)
endif()

if(KERF_VIEWER AND NOT KERF_SANITIZE)
  kerf_add_script_test(saving play)
endif()
