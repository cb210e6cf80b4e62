add_library(kerf_stage STATIC stage.c notes.c)
target_include_directories(kerf_stage PUBLIC ..)
target_link_libraries(kerf_stage PUBLIC kerf-io)
