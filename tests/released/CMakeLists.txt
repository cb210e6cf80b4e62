set(samples ${CMAKE_CURRENT_SOURCE_DIR}/0.1)

file(GLOB program_sources CONFIGURE_DEPENDS 0.1/program/*.c)
add_executable(test_released_program ${program_sources})
target_link_libraries(test_released_program PRIVATE kerf-io)
add_test(NAME released_program COMMAND test_released_program)

kerf_add_test(released_journal SOURCES test_journal.c LIBRARIES kerf_desk)
foreach(name program journal)
  target_compile_definitions(test_released_${name} PRIVATE SAMPLES="${samples}")
endforeach()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME released_files COMMAND Python3::Interpreter -B -m unittest -v test_files
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_property(TEST released_files PROPERTY ENVIRONMENT KERF=$<TARGET_FILE:kerf_cli>
  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/acceptance)
