set(samples ${CMAKE_CURRENT_SOURCE_DIR}/0.1)

file(GLOB program_sources CONFIGURE_DEPENDS 0.1/program/*.c)
add_executable(test_released_program ${program_sources})
target_link_libraries(test_released_program PRIVATE kerf-io)
add_test(NAME released_program COMMAND test_released_program)

kerf_add_test(released_journal SOURCES test_journal.c LIBRARIES kerf_desk)
foreach(name program journal)
  target_compile_definitions(test_released_${name} PRIVATE SAMPLES="${samples}")
endforeach()

kerf_add_test(released_damage SOURCES test_damage.c)
target_compile_definitions(test_released_damage PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/0.2")

kerf_add_script_test(released files)
kerf_add_script_test(released version_2)
