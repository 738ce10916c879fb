foreach(name chart image manifests role)
  add_test(NAME ${name} COMMAND python3 -B -m unittest --buffer ${name}_test
    WORKING_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}")
endforeach()
add_test(NAME alerts COMMAND "${MUSTER_TOOLS}/cluster/usr/bin/promtool" test rules alerts_test.yaml
  WORKING_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}")
set_tests_properties(chart image manifests role alerts PROPERTIES LABELS deploy TIMEOUT 600)
