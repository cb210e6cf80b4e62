# For the builds that only check. Optimising triples the time to compile, which pays only in the
# code where tests spend theirs.
function(kerf_optimise_hot_targets)
  foreach(target kerf kerf_csg_checks kerf_csg_brute_force)
    target_compile_options(${target} PRIVATE -O1)
  endforeach()
  if(KERF_TOOLS)
    file(GLOB sources src/text/*.c src/tools/capture/*.c src/tools/logs/*.c)
    set_property(SOURCE ${sources} TARGET_DIRECTORY kerf-io kerf_tools PROPERTY COMPILE_OPTIONS -O1)
  endif()
endfunction()
cmake_language(DEFER CALL kerf_optimise_hot_targets)
