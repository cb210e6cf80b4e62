# find_package(kerf). A component is a target's name, such as io or kerf-shared.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/kerf-targets.cmake)

foreach(kerf_component ${kerf_FIND_COMPONENTS})
  if(TARGET kerf::${kerf_component})
    set(kerf_${kerf_component}_FOUND TRUE)
  elseif(kerf_FIND_REQUIRED_${kerf_component})
    set(kerf_FOUND FALSE)
    set(kerf_NOT_FOUND_MESSAGE "This build of Kerf has no kerf::${kerf_component}")
  endif()
endforeach()
