add_executable(kerf_game game.c)
target_link_libraries(kerf_game PRIVATE kerf)
if(NOT CMAKE_CROSSCOMPILING)
  return()
endif()

kerf_add_test(platform_failing SOURCES test_failing.c)

set(KERF_HOST_COMMAND "" CACHE FILEPATH "A kerf that runs here, to read what the target records")
if(KERF_HOST_COMMAND)
  add_test(NAME platform_logs COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_logs.py
           ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:kerf_game>)
  set_property(TEST platform_logs PROPERTY ENVIRONMENT KERF=${KERF_HOST_COMMAND}
               KERF_PROCESSOR=${CMAKE_SYSTEM_PROCESSOR})
endif()
