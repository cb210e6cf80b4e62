# The native adapter is built only where Manifold is installed with its C bindings.
find_package(manifold 3 CONFIG QUIET)
if(TARGET manifold::manifoldc)
  enable_language(CXX) # to link Manifold itself
  add_executable(kerf-manifold adapter.c brushes.c solids.c)
  target_link_libraries(kerf-manifold PRIVATE kerf_bench manifold::manifoldc)
  set_target_properties(kerf-manifold PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
