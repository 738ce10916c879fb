# Part of the WASI build. Only tests use this module, so it stays out of build/dist.
muster_add_module(json-probe
  SOURCES "${CMAKE_CURRENT_LIST_DIR}/probe.cc" "${CMAKE_CURRENT_LIST_DIR}/probe_module.cc"
  EXPORTS muster_abi_version muster_input muster_call muster_output
  OPTIONS -mexec-model=reactor)
target_include_directories(json-probe PRIVATE "${PROJECT_SOURCE_DIR}/tests")
set_target_properties(json-probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
