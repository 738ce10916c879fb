muster_add_tests(program unit 120)
