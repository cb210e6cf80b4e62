kerf_add_test(base_containers SOURCES test_containers.c)
kerf_add_test(base_files SOURCES test_files.c)
