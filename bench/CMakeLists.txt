add_library(kerf_scenarios STATIC scenarios.c timing.c)
target_include_directories(kerf_scenarios PUBLIC .)
target_link_libraries(kerf_scenarios PUBLIC kerf)

if(KERF_TOOLS)
  add_library(kerf_bench STATIC bench.c corners.c launch.c modes.c plain_scene.c random_cuts.c
              record.c reference.c subject.c)
  target_link_libraries(kerf_bench PUBLIC kerf_scenarios kerf-io)
  add_subdirectory(manifold)
endif()

add_executable(kerf-ratios ratios.c)
add_executable(kerf-meter-cost meter_cost.c)
foreach(program kerf-ratios kerf-meter-cost)
  target_link_libraries(${program} PRIVATE kerf_scenarios)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
