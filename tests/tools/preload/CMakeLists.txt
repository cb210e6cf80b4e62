# The programs and libraries that test_preload.py runs. It finds them in this folder by name.
add_compile_definitions(_GNU_SOURCE)
link_libraries(${CMAKE_DL_LIBS})
set(CMAKE_SHARED_MODULE_PREFIX "")

foreach(copy 1 2)
  add_library(mock_graphics_${copy} SHARED mock_graphics.c)
  target_compile_definitions(mock_graphics_${copy} PRIVATE COPY=${copy})
  # Clang would inline the mock driver into the mock SDL, where no wrapper can see the call.
  target_compile_options(mock_graphics_${copy} PRIVATE -fsemantic-interposition)
endforeach()

# A call reaches another library in one of three ways: through a slot that is filled at the first
# call, through one that is filled at once and then made read-only, or through that slot with no stub.
function(kerf_add_plugin name copy binding)
  add_library(${name} MODULE plugin.c)
  target_link_libraries(${name} PRIVATE mock_graphics_${copy})
  target_link_options(${name} PRIVATE LINKER:-z,relro LINKER:-z,${binding})
  target_compile_options(${name} PRIVATE -O2 ${ARGN})
endfunction()
kerf_add_plugin(plugin_lazy 1 lazy)
kerf_add_plugin(plugin_now 1 now)
kerf_add_plugin(plugin_no_plt 1 now -fno-plt)
kerf_add_plugin(plugin_other_copy 2 lazy)

add_library(overlay MODULE overlay.c)

foreach(name host lookups game)
  add_executable(preloaded_${name} ${name}.c)
  set_target_properties(preloaded_${name} PROPERTIES OUTPUT_NAME ${name})
endforeach()
target_link_libraries(preloaded_game PRIVATE mock_graphics_1 kerf)

add_library(mock_timers SHARED mock_timers.c)
add_executable(preloaded_timed timed.c)
target_link_libraries(preloaded_timed PRIVATE mock_timers)
target_link_options(preloaded_timed PRIVATE LINKER:-z,now)
