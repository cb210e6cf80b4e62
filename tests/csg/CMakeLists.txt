add_library(kerf_csg_checks STATIC calls.c checks.c choices.c host_modes.c meshes.c oracle.c)
target_include_directories(kerf_csg_checks PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(kerf_csg_checks PUBLIC kerf_scenarios kerf_test_support)

foreach(name allocation costs fragments guardrails hashes models polyhedra properties
        queries shapes simd smoothing soak wide world)
  kerf_add_test(csg_${name} SOURCES test_${name}.c LIBRARIES kerf_csg_checks)
endforeach()
kerf_add_test(csg_threads SOURCES test_threads.c LIBRARIES kerf_csg_checks LABELS threads)
kerf_add_test(csg_float_mode SOURCES test_float_mode.c LIBRARIES kerf_csg_checks LABELS threads)

add_library(kerf_csg_generated STATIC generated.c)
target_include_directories(kerf_csg_generated PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(kerf_csg_generated PUBLIC kerf_csg_checks)
foreach(name extrusions generators heightfields lathes random_polygons)
  kerf_add_test(csg_${name} SOURCES test_${name}.c LIBRARIES kerf_csg_generated)
endforeach()

kerf_add_test(csg_wide_portable SOURCES test_wide.c ${PROJECT_SOURCE_DIR}/src/csg/exact/wide.c)
target_compile_definitions(test_csg_wide_portable PRIVATE KERF_NO_INT128)
