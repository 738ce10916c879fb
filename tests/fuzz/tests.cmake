# The parts of the plugin that need no host.
set(plugin "${PROJECT_SOURCE_DIR}/wasm/plugin")
add_library(muster_plugin_readers STATIC
  "${plugin}/config.cc" "${plugin}/objects.cc" "${plugin}/protobuf.cc")
target_link_libraries(muster_plugin_readers PUBLIC muster_core)

add_library(json_differential STATIC fuzz/json/differential.cc fuzz/json/probe.cc)
target_link_libraries(json_differential PUBLIC test_session)
target_link_libraries(unit_tests PRIVATE json_differential muster_plugin_readers)

file(GLOB fuzzer_sources CONFIGURE_DEPENDS fuzz/*.cc fuzz/targets/*.cc)
add_executable(fuzzer ${fuzzer_sources})
target_link_libraries(fuzzer PRIVATE json_differential muster_plugin_readers muster_sim)
muster_reuse_precompiled(fuzzer test_support)
muster_unite(fuzzer)
# The C++ library comes with Catch2; libFuzzer would put the older one of the system before it.
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer -nostdlib++)
set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/fuzz")

# libFuzzer steers by these counters. The other tests share the libraries, so they go without the
# rest of -fsanitize=fuzzer-no-link, which would slow them.
if(MUSTER_SANITIZE)
  set_property(TARGET json_differential muster_protocol muster_core muster_plugin_readers muster_sim
    APPEND PROPERTY COMPILE_OPTIONS -fsanitize-coverage=inline-8bit-counters,pc-table)
endif()

function(muster_add_fuzzer target runs)
  add_test(NAME fuzz-${target} COMMAND fuzzer ${target} -seed=1 -runs=${runs} -verbosity=0)
  set_tests_properties(fuzz-${target} PROPERTIES LABELS fuzz TIMEOUT 600)
endfunction()

muster_add_fuzzer(abi 300)
muster_add_fuzzer(annotation 3000)
muster_add_fuzzer(duration 5000)
muster_add_fuzzer(extender 2000)
muster_add_fuzzer(jobs 3000)
muster_add_fuzzer(json 5000)
muster_add_fuzzer(metrics 2000)
muster_add_fuzzer(pod 2000)
muster_add_fuzzer(protobuf 3000)
muster_add_fuzzer(quantity 10000)
muster_add_fuzzer(recording 300)
muster_add_fuzzer(scenario 1000)
muster_add_fuzzer(settings 2000)
muster_add_fuzzer(snapshot 500)
muster_add_fuzzer(stream 1000)
muster_add_fuzzer(time 10000)
muster_add_fuzzer(yaml 3000)
