# These tests are of what users get. An instrumented library needs a runtime that they do not link.
if(NOT KERF_INSTALL OR NOT KERF_SHARED OR KERF_TRACY OR CMAKE_CROSSCOMPILING
   OR CMAKE_C_FLAGS MATCHES "coverage|profile|sanitize")
  return()
endif()


# kerf_add_package_test(NAME VARIABLE=VALUE...) runs test_NAME.py.
function(kerf_add_package_test name)
  kerf_add_script_test(package ${name}
    ${ARGN}
    KERF_BUILD=${PROJECT_BINARY_DIR}
    KERF_VIEWER=$<BOOL:${KERF_VIEWER}>
    KERF_LIBDIR=${CMAKE_INSTALL_LIBDIR}
    CC=${CMAKE_C_COMPILER})
  set_property(TEST package_${name} PROPERTY LABELS package)
endfunction()

foreach(name installed archives subproject manual)
  kerf_add_package_test(${name})
endforeach()
# Both write the build folder's list of installed files.
set_tests_properties(package_installed package_archives PROPERTIES RESOURCE_LOCK install)

# kerf_add_sized_program(NAME HEADER...): it does nothing, but links every function of the headers.
function(kerf_add_sized_program name)
  add_executable(size_${name} empty.c)
  target_link_libraries(size_${name} PRIVATE kerf)
  kerf_link_all_of(size_${name} ${ARGN})
  # Without the padding to whole pages, which would hide small changes.
  target_link_options(size_${name} PRIVATE LINKER:-z,noseparate-code LINKER:-z,norelro)
endfunction()

# The budgets are for this kind of code.
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND CMAKE_C_COMPILER_ID STREQUAL "GNU"
   AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT KERF_VALIDATE)
  kerf_add_sized_program(meter meter)
  kerf_add_sized_program(pace pace)
  kerf_add_sized_program(kernel csg)
  kerf_add_sized_program(core base csg meter pace scene)
  kerf_add_sized_program(whole base body csg damage meter model pace query scene)
  file(GENERATE OUTPUT objects.txt CONTENT "$<JOIN:$<TARGET_OBJECTS:kerf>,\n>")
  kerf_add_package_test(sizes)
endif()
