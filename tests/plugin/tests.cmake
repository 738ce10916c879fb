add_test(NAME plugin
  COMMAND "${MUSTER_TOOLS}/go/bin/go" test -count=1 .
  WORKING_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}")
# The limit allows for a first run, which downloads and compiles the Go dependencies.
set_tests_properties(plugin PROPERTIES
  LABELS plugin TIMEOUT 900 ENVIRONMENT "MUSTER_DIST=${MUSTER_DIST}")
