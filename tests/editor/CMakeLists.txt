add_library(kerf_desk STATIC desk.c)
target_include_directories(kerf_desk PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(kerf_desk PUBLIC kerf_editor kerf_level_fixture)

foreach(name commands entities indexes levels models shapes textures)
  kerf_add_test(editor_${name} SOURCES test_${name}.c LIBRARIES kerf_desk)
endforeach()
kerf_add_test(editor_saving SOURCES test_saving.c LIBRARIES kerf_desk LABELS threads)

target_compile_definitions(test_editor_levels PRIVATE
  LEVELS="${PROJECT_SOURCE_DIR}/../shared/levels")
set_tests_properties(editor_levels PROPERTIES SKIP_RETURN_CODE 77)
