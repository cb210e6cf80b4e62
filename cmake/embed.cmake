# kerf_embed(PATH SYMBOL LIST): adds to the list a source that holds the file's bytes and a zero.
function(kerf_embed path symbol list)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(CONFIGURE OUTPUT ${symbol}.c CONTENT "const unsigned char ${symbol}[] = {${bytes}0};\n")
  set(${list} ${${list}} ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c PARENT_SCOPE)
endfunction()
