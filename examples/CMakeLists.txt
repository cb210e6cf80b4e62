# kerf_add_example(NAME PATTERN ARGUMENT...): the test passes if the program prints what the pattern matches.
function(kerf_add_example name pattern)
  add_executable(example_${name} ${name}.c)
  target_link_libraries(example_${name} PRIVATE kerf)
  add_test(NAME example_${name} COMMAND example_${name} ${ARGN})
  set_tests_properties(example_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}")
endfunction()

kerf_add_example(doorway "^28 triangles, volume 4\n28 triangles, volume 4\n28 triangles, volume 4\n$")
kerf_add_example(destruction "the tower fell, and the floor held\n$")
if(KERF_TOOLS)
  kerf_add_example(level "volume 65024\nfunc_door at 0 0 0, volume 15872\n.*the meshes are the same\n$")
  target_link_libraries(example_level PRIVATE kerf-io)
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS doorway.c ../README.md)
file(READ doorway.c doorway)
file(READ ../README.md readme)
string(FIND "${readme}" "${doorway}" found)
if(found EQUAL -1)
  message(SEND_ERROR "README.md must show examples/doorway.c as it is")
endif()

add_executable(example_faults faults.c) # tests/tools runs it
target_link_libraries(example_faults PRIVATE kerf)

find_package(PkgConfig REQUIRED)
pkg_check_modules(ode IMPORTED_TARGET ode)
if(ode_FOUND)
  kerf_add_example(physics "1 part fell, and 1 lies at rest on the floor\n$")
  target_link_libraries(example_physics PRIVATE PkgConfig::ode)
endif()

pkg_check_modules(sdl2 IMPORTED_TARGET sdl2)
if(sdl2_FOUND)
  kerf_add_example(paced_loop "ended on the tier" once)
  target_link_libraries(example_paced_loop PRIVATE PkgConfig::sdl2)
  set_property(TEST example_paced_loop PROPERTY ENVIRONMENT SDL_VIDEODRIVER=dummy)
endif()
