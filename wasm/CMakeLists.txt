# All that a host may use of the module.
file(GLOB protocol_sources CONFIGURE_DEPENDS base/*.cc json/*.cc protocol/*.cc stream/*.cc)
add_library(muster_protocol STATIC ${protocol_sources})
target_include_directories(muster_protocol PUBLIC
  "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/abi")
target_link_libraries(muster_protocol PUBLIC muster_headers)
target_compile_options(muster_protocol PRIVATE -fno-exceptions)
muster_precompile(muster_protocol)
muster_unite(muster_protocol)
add_dependencies(muster_protocol layers)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
  cache/*.cc calls/*.cc engine/*.cc gangs/*.cc groups/*.cc kube/*.cc load/*.cc module/*.cc
  objects/*.cc plan/*.cc preempt/*.cc queue/*.cc record/*.cc routing/*.cc watch/*.cc)
# Natively, only the tests need it.
add_library(muster_core STATIC EXCLUDE_FROM_ALL ${core_sources})
target_link_libraries(muster_core PUBLIC muster_protocol)
target_compile_options(muster_core PRIVATE -fno-exceptions)
muster_reuse_precompiled(muster_core muster_protocol)
muster_unite(muster_core)

if(CMAKE_SYSTEM_NAME STREQUAL "WASI")
  include(entry/wasi.cmake)
endif()
include(plugin/plugin.cmake)
include(sim/sim.cmake)
include(entry/web.cmake)
