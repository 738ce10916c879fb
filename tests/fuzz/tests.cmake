add_library(json_differential STATIC fuzz/json/differential.cc fuzz/json/probe.cc)
target_link_libraries(json_differential PUBLIC test_support)
target_link_libraries(unit_tests PRIVATE json_differential)
