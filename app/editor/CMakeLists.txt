file(GLOB editor_sources CONFIGURE_DEPENDS *.c)
add_library(kerf_editor STATIC ${editor_sources})
target_include_directories(kerf_editor PUBLIC ..)
target_link_libraries(kerf_editor PUBLIC kerf-io)
