add_library(muster_runtime OBJECT entry/memcmp.cc entry/memcpy.cc entry/runtime.cc)
target_link_libraries(muster_runtime PRIVATE muster_core)

# muster_add_module(<name> SOURCES ... [EXPORTS ...] [OPTIONS ...]) builds share/muster/<name>.wasm.
function(muster_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "SOURCES;EXPORTS;OPTIONS")
  add_executable(${name} ${module_SOURCES})
  target_link_libraries(${name} PRIVATE muster_core muster_runtime)
  list(TRANSFORM module_EXPORTS PREPEND "-Wl,--export=")
  # With the stack first, an overflow traps instead of overwriting data.
  target_link_options(${name} PRIVATE ${module_EXPORTS} ${module_OPTIONS}
    -Wl,--stack-first -Wl,-z,stack-size=262144 -Wl,--strip-debug)
  set_target_properties(${name} PROPERTIES
    SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY "${MUSTER_DIST}/share/muster")
endfunction()

muster_add_module(muster
  SOURCES entry/reactor.cc
  EXPORTS muster_abi_version muster_input muster_call muster_output muster_failed_check
  OPTIONS -mexec-model=reactor)

muster_add_module(muster-stdio SOURCES entry/stdio.cc entry/command_runtime.cc)
