file(GLOB_RECURSE sim_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.cc")
# Natively, only the tests need it.
add_library(muster_sim STATIC EXCLUDE_FROM_ALL ${sim_sources})
target_link_libraries(muster_sim PUBLIC muster_core)
target_compile_options(muster_sim PRIVATE -fno-exceptions)
muster_reuse_precompiled(muster_sim muster_protocol)
muster_unite(muster_sim)

if(CMAKE_SYSTEM_NAME STREQUAL "WASI")
  muster_add_module(muster-sim SOURCES entry/sim.cc entry/command_runtime.cc)
  target_link_libraries(muster-sim PRIVATE muster_sim)
endif()
