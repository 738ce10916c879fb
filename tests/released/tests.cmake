muster_add_tests(released released 300)
