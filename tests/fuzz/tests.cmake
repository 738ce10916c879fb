add_library(json_differential STATIC fuzz/json/differential.cc fuzz/json/probe.cc)
target_link_libraries(json_differential PUBLIC test_support)
target_link_libraries(unit_tests PRIVATE json_differential)

file(GLOB fuzzer_sources CONFIGURE_DEPENDS fuzz/*.cc fuzz/targets/*.cc)
add_executable(fuzzer ${fuzzer_sources})
target_link_libraries(fuzzer PRIVATE json_differential)
# The C++ library comes with Catch2; libFuzzer would put the older one of the system before it.
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer -nostdlib++)
set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/fuzz")

# libFuzzer steers by these counters. The other tests share the libraries, so they go without the
# rest of -fsanitize=fuzzer-no-link, which would slow them.
set(coverage -fsanitize-coverage=inline-8bit-counters,pc-table)
set_property(TARGET json_differential APPEND PROPERTY COMPILE_OPTIONS ${coverage})

function(muster_add_fuzzer target runs)
  add_test(NAME fuzz-${target} COMMAND fuzzer ${target} -seed=1 -runs=${runs} -verbosity=0)
  set_tests_properties(fuzz-${target} PROPERTIES LABELS fuzz TIMEOUT 600)
endfunction()

muster_add_fuzzer(json 5000)
