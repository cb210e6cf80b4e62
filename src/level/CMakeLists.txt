pkg_check_modules(yajl REQUIRED IMPORTED_TARGET GLOBAL yajl)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET GLOBAL assimp)

file(GLOB_RECURSE level_sources CONFIGURE_DEPENDS *.c ../text/*.c)
kerf_add_library(kerf-io io ${level_sources})
target_link_libraries(kerf-io PUBLIC kerf)
kerf_link_packages(kerf-io yajl stb)

# Assimp is loaded on demand if it is a shared library in one of the system's own folders, where
# dlopen finds it by its SONAME. A sanitizer has to meet the C++ runtime at the start.
get_filename_component(assimp_path "${pkgcfg_lib_assimp_assimp}" REALPATH)
get_filename_component(assimp_folder "${pkgcfg_lib_assimp_assimp}" DIRECTORY)
if(NOT KERF_LINK_ASSIMP AND NOT KERF_SANITIZE AND NOT CMAKE_C_FLAGS MATCHES "sanitize"
   AND assimp_folder MATCHES "^(/usr)?/lib" AND assimp_path MATCHES "libassimp\\.so\\.[0-9]+")
  set_property(TARGET kerf-io PROPERTY KERF_ASSIMP_FILE ${CMAKE_MATCH_0})
  set_property(SOURCE models/assimp.c PROPERTY COMPILE_DEFINITIONS KERF_ASSIMP_FILE="${CMAKE_MATCH_0}")
  target_include_directories(kerf-io SYSTEM PRIVATE ${assimp_INCLUDE_DIRS})
  list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl_flags)
  target_link_libraries(kerf-io PRIVATE ${dl_flags})
  set_property(TARGET kerf-io APPEND PROPERTY KERF_PRIVATE_FLAGS ${dl_flags})
else()
  kerf_link_packages(kerf-io assimp)
endif()

# meshoptimizer has a CMake package, and no file for pkg-config.
find_package(meshoptimizer CONFIG REQUIRED)
get_target_property(meshoptimizer_build meshoptimizer::meshoptimizer IMPORTED_CONFIGURATIONS)
list(GET meshoptimizer_build 0 meshoptimizer_build)
get_target_property(soname meshoptimizer::meshoptimizer IMPORTED_SONAME_${meshoptimizer_build})
set_property(SOURCE export/meshopt.c PROPERTY COMPILE_DEFINITIONS KERF_MESHOPTIMIZER_FILE="${soname}")

kerf_add_shared_library(kerf-io HEADERS level editing ABOVE kerf)
