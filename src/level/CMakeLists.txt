pkg_check_modules(yajl REQUIRED IMPORTED_TARGET GLOBAL yajl)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET GLOBAL assimp)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET GLOBAL libzip)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET GLOBAL libwebp)

file(GLOB_RECURSE level_sources CONFIGURE_DEPENDS *.c ../text/*.c)
kerf_add_library(kerf-io io ${level_sources})
target_link_libraries(kerf-io PUBLIC kerf)
kerf_link_packages(kerf-io yajl stb)

# kerf_load_on_demand(NAME SOURCE): the library NAME is loaded on demand if it is a shared library in
# one of the system's own folders, where dlopen finds it by its SONAME. SOURCE then gets that as
# KERF_<NAME>_FILE. Otherwise it is linked. A sanitizer has to meet every library at the start.
function(kerf_load_on_demand name source)
  get_filename_component(path "${pkgcfg_lib_${name}_${name}}" REALPATH)
  get_filename_component(folder "${pkgcfg_lib_${name}_${name}}" DIRECTORY)
  string(TOUPPER KERF_${name}_FILE macro)
  if(NOT KERF_LINK_ASSIMP AND NOT KERF_SANITIZE AND NOT CMAKE_C_FLAGS MATCHES "sanitize"
     AND folder MATCHES "^(/usr)?/lib" AND path MATCHES "lib${name}\\.so\\.[0-9]+")
    set_property(TARGET kerf-io PROPERTY ${macro} ${CMAKE_MATCH_0})
    set_property(TARGET kerf-io APPEND PROPERTY KERF_LOADED_FILES ${CMAKE_MATCH_0})
    set_property(SOURCE ${source} PROPERTY COMPILE_DEFINITIONS ${macro}="${CMAKE_MATCH_0}")
    target_include_directories(kerf-io SYSTEM PRIVATE ${${name}_INCLUDE_DIRS})
  else()
    kerf_link_packages(kerf-io ${name})
  endif()
endfunction()

kerf_load_on_demand(assimp models/assimp.c)
kerf_load_on_demand(zip archives/zip.c)
kerf_load_on_demand(webp images/webp.c)
get_property(loaded TARGET kerf-io PROPERTY KERF_LOADED_FILES)
if(loaded)
  list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl_flags)
  target_link_libraries(kerf-io PRIVATE ${dl_flags})
  set_property(TARGET kerf-io APPEND PROPERTY KERF_PRIVATE_FLAGS ${dl_flags})
endif()

kerf_add_shared_library(kerf-io HEADERS level editing ABOVE kerf)
