foreach(name geometry objects)
  kerf_add_test(scene_${name} SOURCES test_${name}.c renderer.c)
endforeach()
kerf_add_test(scene_pages SOURCES test_pages.c renderer.c LABELS threads)
