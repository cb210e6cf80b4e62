add_library(kerf_csg_checks STATIC calls.c checks.c choices.c host_modes.c meshes.c oracle.c)
target_include_directories(kerf_csg_checks PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(kerf_csg_checks PUBLIC kerf_scenarios kerf_test_support)

foreach(name allocation chunks costs fragments groups guardrails hashes many_sides models polyhedra properties
        queries shapes simd smoothing soak wide world)
  kerf_add_test(csg_${name} SOURCES test_${name}.c LIBRARIES kerf_csg_checks)
endforeach()
kerf_add_test(csg_threads SOURCES test_threads.c LIBRARIES kerf_csg_checks LABELS threads)
kerf_add_test(csg_inserting SOURCES test_inserting.c LIBRARIES kerf_csg_checks LABELS threads)
kerf_add_test(csg_float_mode SOURCES test_float_mode.c LIBRARIES kerf_csg_checks LABELS threads)

add_library(kerf_csg_body_checks STATIC body_checks.c)
target_include_directories(kerf_csg_body_checks PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(kerf_csg_body_checks PUBLIC kerf_csg_checks)
foreach(name bodies body_allocation body_properties mass shatter)
  kerf_add_test(csg_${name} SOURCES test_${name}.c LIBRARIES kerf_csg_body_checks)
endforeach()

add_library(kerf_csg_generated STATIC generated.c)
target_include_directories(kerf_csg_generated PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(kerf_csg_generated PUBLIC kerf_csg_checks)
foreach(name extrusions generators heightfields lathes random_polygons)
  kerf_add_test(csg_${name} SOURCES test_${name}.c LIBRARIES kerf_csg_generated)
endforeach()

kerf_add_test(csg_wide_portable SOURCES test_wide.c ${PROJECT_SOURCE_DIR}/src/csg/exact/wide.c)
target_compile_definitions(test_csg_wide_portable PRIVATE KERF_NO_INT128)

# It counts the basic blocks of its own copy of the kernel, which one build is enough for.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_NAME STREQUAL Linux AND links_as_users_do)
  file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/csg/*.c)
  add_library(kerf_counted OBJECT ${kernel_sources} ${PROJECT_SOURCE_DIR}/src/base/sort.c)
  target_include_directories(kerf_counted PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_compile_definitions(kerf_counted PRIVATE NDEBUG kerf_now_ns=counted_now_ns)
  target_compile_options(kerf_counted PRIVATE -O1 -fsanitize-coverage=trace-pc)
  set_target_properties(kerf_counted PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  kerf_add_test(csg_budgets SOURCES test_budgets.c $<TARGET_OBJECTS:kerf_counted>
                LIBRARIES kerf_csg_checks)
endif()
