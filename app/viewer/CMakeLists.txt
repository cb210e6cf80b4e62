pkg_check_modules(viewer REQUIRED IMPORTED_TARGET sdl2 epoxy cglm ode stb imgui)
enable_language(CXX)
set(CMAKE_CXX_STANDARD 11)

# The shaders are compiled in, so that the viewer needs no other file.
file(GLOB shaders CONFIGURE_DEPENDS render/*.glsl builder/*.glsl)
foreach(path ${shaders})
  get_filename_component(name ${path} NAME_WE)
  kerf_embed(${path} ${name}_glsl embedded)
endforeach()

file(GLOB_RECURSE viewer_sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(kerf-play ${viewer_sources} ${embedded})
target_include_directories(kerf-play PRIVATE .)
# SDL would include every x86 intrinsic, which takes longer to compile than all the rest of a file.
target_compile_definitions(kerf-play PRIVATE SDL_DISABLE_IMMINTRIN_H)
target_link_libraries(kerf-play PRIVATE kerf_editor kerf_stage kerf_console PkgConfig::viewer
                      ${CMAKE_DL_LIBS})
set_target_properties(kerf-play PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
