file(GLOB core_sources CONFIGURE_DEPENDS
  base/*.cc cache/*.cc calls/*.cc engine/*.cc gangs/*.cc groups/*.cc json/*.cc kube/*.cc load/*.cc
  module/*.cc objects/*.cc plan/*.cc protocol/*.cc queue/*.cc record/*.cc routing/*.cc stream/*.cc
  watch/*.cc)
add_library(muster_core STATIC ${core_sources})
target_include_directories(muster_core PUBLIC . "${PROJECT_SOURCE_DIR}/abi")
target_link_libraries(muster_core PUBLIC muster_headers)
target_compile_options(muster_core PRIVATE -fno-exceptions)
muster_precompile(muster_core)

if(CMAKE_SYSTEM_NAME STREQUAL "WASI")
  include(entry/wasi.cmake)
endif()
include(plugin/plugin.cmake)
include(sim/sim.cmake)
include(entry/web.cmake)
