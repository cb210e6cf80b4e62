add_library(kerf_fuzz STATIC damage.c fuzz.c kernel.c levels.c logs.c pages.c textures.c)
target_include_directories(kerf_fuzz PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(kerf_fuzz PUBLIC INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/inputs")
target_link_libraries(kerf_fuzz PUBLIC kerf_csg_replicas kerf_editor kerf_stage kerf_tools)

add_executable(test_fuzz test_inputs.c)
target_link_libraries(test_fuzz PRIVATE kerf_fuzz)
file(GLOB targets RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/inputs CONFIGURE_DEPENDS inputs/*)
foreach(target ${targets})
  add_test(NAME fuzz_${target} COMMAND test_fuzz ${target})
endforeach()

# scripts/fuzz builds this one, with clang.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.c)
target_link_libraries(fuzzer PRIVATE kerf_fuzz)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
