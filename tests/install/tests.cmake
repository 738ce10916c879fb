add_test(NAME tarball COMMAND "${CMAKE_CURRENT_LIST_DIR}/tarball.sh")
set_tests_properties(tarball PROPERTIES LABELS install TIMEOUT 600)
