add_library(kerf_scenarios STATIC scenarios.c)
target_include_directories(kerf_scenarios PUBLIC .)
target_link_libraries(kerf_scenarios PUBLIC kerf)
