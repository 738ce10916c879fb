add_test(NAME layers COMMAND "${CMAKE_CURRENT_LIST_DIR}/planted.sh" "${MUSTER_TOOLS}")
set_tests_properties(layers PROPERTIES LABELS unit TIMEOUT 600)
