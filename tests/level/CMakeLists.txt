add_library(kerf_level_fixture STATIC fixture.c)
target_include_directories(kerf_level_fixture PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(kerf_level_fixture PUBLIC kerf-io kerf_test_support)

foreach(name allocations bad_input brushes editing edits entities map_rules map_syntax memory
        owned_models parts placing reload scene textures traits)
  kerf_add_test(level_${name} SOURCES test_${name}.c LIBRARIES kerf_level_fixture)
  target_compile_definitions(test_level_${name} PRIVATE INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/inputs")
endforeach()

# These drive the command, through the acceptance tests' harness.
foreach(name collision command doom external facing godot inside lights map_save materials
        mesh_files models reading shaders slivers surfaces texture_files transparency)
  kerf_add_script_test(level ${name})
endforeach()

get_target_property(assimp_file kerf-io KERF_ASSIMP_FILE)
if(assimp_file)
  kerf_add_script_test(level assimp KERF_ASSIMP_FILE=${assimp_file})
endif()

if(links_as_users_do)
  kerf_add_script_test(level linking CC=${CMAKE_C_COMPILER} KERF_BUILD=${PROJECT_BINARY_DIR})
endif()
