# A sanitizer's runtime cannot be loaded into a program that was built without it.
if(KERF_SANITIZE OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

kerf_make_relocatable(kerf)

add_library(kerf-preload MODULE allocations.c frames.c gl_timer.c imports.c lookup.c vulkan.c
                                vulkan_timer.c windows.c wrappers.c)
find_path(VULKAN_HEADERS vulkan/vk_layer.h REQUIRED)
target_include_directories(kerf-preload SYSTEM PRIVATE ${VULKAN_HEADERS})
configure_file(vulkan_layer.json ${PROJECT_BINARY_DIR}/libkerf-preload.so.json COPYONLY)
target_link_libraries(kerf-preload PRIVATE kerf ${CMAKE_DL_LIBS})
target_compile_definitions(kerf-preload PRIVATE _GNU_SOURCE)
# dlsym must end in a tail call in every kind of build: see lookup.c.
target_compile_options(kerf-preload PRIVATE -O2 -fvisibility=hidden)
if(CMAKE_C_FLAGS MATCHES "--coverage")
  string(REPLACE --coverage "" CMAKE_C_FLAGS "${CMAKE_C_FLAGS}")
  target_link_options(kerf-preload PRIVATE --coverage) # for its copy of the meter
endif()
# Its meter stays apart from any that the program has.
target_link_options(kerf-preload PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)
set_target_properties(kerf-preload PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(kerf_cli kerf-preload)
