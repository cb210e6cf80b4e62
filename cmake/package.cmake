# What CPack makes of the installed files: a tarball and, on Debian and its kin, a .deb.
set(CPACK_GENERATOR TGZ)
if(EXISTS /etc/debian_version AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
endif()
string(TOLOWER "kerf-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
       CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_CONTACT "The Kerf contributors")
set(CPACK_PACKAGE_DESCRIPTION "Libraries and headers for game engines, level editors and simulators,
and the kerf command, which builds, plays and profiles levels.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR "")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(KERF_SHARED)
  # For packages that depend on this one. CPack's own list would warn of libkerf-preload.so.
  set(control ${PROJECT_BINARY_DIR}/debian)
  set(provider "${abi_version} kerf (>= ${PROJECT_VERSION})")
  file(WRITE ${control}/shlibs "libkerf ${provider}\nlibkerf-io ${provider}\n")
  file(WRITE ${control}/triggers "activate-noawait ldconfig\n")
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${control}/shlibs ${control}/triggers)
endif()
if(KERF_TOOLS)
  # Some libraries, such as Assimp and OpenGL, are loaded at run time, where dpkg-shlibdeps cannot see.
  get_property(loaded TARGET kerf-io PROPERTY KERF_LOADED_FILES)
  string(REPLACE ".so." "" loaded "${loaded}") # Debian names a package after the SONAME
  if(TARGET kerf-play)
    list(APPEND loaded libegl1 libgl1 libgl1-mesa-dri)
  endif()
  list(JOIN loaded ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
  # To link the static libkerf-io.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libstb-dev, libyajl-dev")
endif()
include(CPack)
