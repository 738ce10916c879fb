add_test(NAME docs-links COMMAND python3 "${CMAKE_CURRENT_LIST_DIR}/links.py")
add_test(NAME docs-getting-started COMMAND python3 "${CMAKE_CURRENT_LIST_DIR}/getting_started.py")
set_tests_properties(docs-links docs-getting-started PROPERTIES LABELS docs TIMEOUT 600)
