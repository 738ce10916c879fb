foreach(program go node python3)
  add_test(NAME embedding-${program} COMMAND "${CMAKE_CURRENT_LIST_DIR}/embedding.sh" ${program})
  set_tests_properties(embedding-${program} PROPERTIES LABELS examples TIMEOUT 600)
endforeach()
