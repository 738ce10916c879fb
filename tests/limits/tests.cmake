muster_add_tests(limits limits 600)
