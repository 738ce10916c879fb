if(CMAKE_SYSTEM_NAME STREQUAL "WASI")
  file(GLOB plugin_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.cc")
  # The host runs `_start` and then goes on calling the instance, so the C library's own `_start`,
  # which ends the program, will not do.
  muster_add_module(muster-plugin
    SOURCES entry/plugin.cc ${plugin_sources}
    OPTIONS -nostartfiles -Wl,--no-entry)
endif()
