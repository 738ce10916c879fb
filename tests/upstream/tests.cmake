# `make lint` vets it. Vetting here as well would analyse all of Kubernetes a second time.
add_test(NAME upstream
  COMMAND "${MUSTER_TOOLS}/go/bin/go" test -count=1 -vet=off -v .
  WORKING_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}")
# The limit allows for a first run, which downloads and compiles Kubernetes. The cost starts it first.
set_tests_properties(upstream PROPERTIES
  LABELS upstream TIMEOUT 2400 COST 600 ENVIRONMENT "MUSTER_DIST=${MUSTER_DIST}")
