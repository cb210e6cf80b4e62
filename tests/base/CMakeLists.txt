kerf_add_test(base_containers SOURCES test_containers.c)
