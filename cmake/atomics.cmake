# The meter's words have 64 bits. Where no instruction reads one whole, libatomic does it.
include(CheckCSourceCompiles)
if(CMAKE_SIZEOF_VOID_P LESS 8 AND NOT MSVC)
  check_c_source_compiles("_Atomic long long n; int main(void) { return (int)++n; }"
                          KERF_HAS_WIDE_ATOMICS)
  if(NOT KERF_HAS_WIDE_ATOMICS)
    target_link_libraries(kerf PUBLIC atomic)
  endif()
endif()
