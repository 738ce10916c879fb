if(EMSCRIPTEN)
  # A standalone module needs no generated JavaScript: host-shim/web/binding instantiates it.
  add_executable(muster-web entry/reactor.cc entry/runtime.cc entry/web.cc)
  set(exports muster_abi_version muster_input muster_call muster_output
    muster_failed_check muster_model_feed muster_model_run muster_model_command)
  list(TRANSFORM exports PREPEND _)
  list(JOIN exports "," exports)
  target_link_options(muster-web PRIVATE --no-entry -sSTANDALONE_WASM -sEXPORTED_FUNCTIONS=${exports}
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=256KB -Wl,--stack-first
    -sAUTO_NATIVE_LIBRARIES=0)
  set_target_properties(muster-web PROPERTIES SUFFIX .wasm)
  target_link_libraries(muster-web PRIVATE muster_sim)
endif()
