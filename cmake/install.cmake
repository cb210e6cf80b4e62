# What `cmake --install` lays down. The files find each other by relative paths, so the tree can be
# moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# kerf_install_existing(TARGET...): those of the libraries that this build has.
function(kerf_install_existing)
  foreach(target ${ARGN})
    if(TARGET ${target})
      install(TARGETS ${target} EXPORT kerf INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    endif()
  endforeach()
endfunction()

# kerf_install_pkg_config(NAME DESCRIPTION REQUIRES PRIVATE_FLAG...)
function(kerf_install_pkg_config name description requires)
  set(folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
  file(RELATIVE_PATH to_headers ${folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  list(JOIN ARGN " " private_flags)
  # With no shared library, every user needs what the static one does.
  set(flags -l${name})
  if(NOT KERF_SHARED)
    string(APPEND flags " ${private_flags}")
  endif()
  configure_file(cmake/kerf.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# `kerf` looks for the viewer and the preloaded library beside its real self. So all three go into
# one private folder, and the command on the path is a link.
function(kerf_install_commands)
  if(WIN32)
    install(TARGETS kerf_cli)
    return()
  endif()
  foreach(target kerf_cli kerf-play kerf-preload)
    if(TARGET ${target})
      install(TARGETS ${target} DESTINATION ${CMAKE_INSTALL_LIBDIR}/kerf)
    endif()
  endforeach()
  if(TARGET kerf-preload)
    install(FILES ${PROJECT_BINARY_DIR}/libkerf-preload.so.json DESTINATION ${CMAKE_INSTALL_LIBDIR}/kerf)
  endif()
  file(RELATIVE_PATH real ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/kerf/kerf)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
  file(CREATE_LINK ${real} ${PROJECT_BINARY_DIR}/links/kerf SYMBOLIC)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/links/ TYPE BIN)
endfunction()

kerf_install_existing(kerf kerf-shared kerf-io kerf-io-shared)
install(DIRECTORY include/kerf TYPE INCLUDE)
install(FILES LICENSE TYPE DOC RENAME copyright)

write_basic_package_version_file(kerf-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT kerf NAMESPACE kerf:: FILE kerf-targets.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/kerf)
install(FILES cmake/kerf-config.cmake ${PROJECT_BINARY_DIR}/kerf-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/kerf)

list(TRANSFORM math_library PREPEND -l OUTPUT_VARIABLE math_flag)
kerf_install_pkg_config(kerf "${PROJECT_DESCRIPTION}" "" ${math_flag} ${CMAKE_THREAD_LIBS_INIT})

if(KERF_TOOLS)
  get_target_property(io_flags kerf-io KERF_PRIVATE_FLAGS)
  kerf_install_pkg_config(kerf-io "Kerf's levels: .map files and scenes in, meshes out"
                          "kerf = ${PROJECT_VERSION}" ${io_flags})
  kerf_install_commands()
  install(FILES docs/kerf.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES editor/kerf.fgd examples/levels/castle.json
          DESTINATION ${CMAKE_INSTALL_DATADIR}/kerf)
  install(FILES README.md CHANGELOG.md TYPE DOC)
  install(DIRECTORY docs TYPE DOC PATTERN kerf.1 EXCLUDE)
  install(DIRECTORY examples TYPE DOC FILES_MATCHING PATTERN *.c PATTERN levels EXCLUDE)
endif()
