# Compiles for wasm32-wasi with the wasi-sdk at $WASI_SDK_PATH, or else with Debian's packages of
# the same parts.
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
set(CMAKE_SYSTEM_NAME WASI)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

if(DEFINED ENV{WASI_SDK_PATH})
  set(CMAKE_CXX_COMPILER "$ENV{WASI_SDK_PATH}/bin/clang++")
  set(CMAKE_CXX_COMPILER_TARGET wasm32-wasip1)
else()
  set(CMAKE_CXX_COMPILER clang++-19)
  set(CMAKE_CXX_COMPILER_TARGET wasm32-wasi)
  # An archiver of another LLVM version cannot index our bitcode.
  find_program(CMAKE_AR llvm-ar-19 REQUIRED)
  find_program(CMAKE_RANLIB llvm-ranlib-19 REQUIRED)
endif()

# WebAssembly 2.0 and no more, which is what every host accepts. For bulk memory, see
# wasm/entry/memcpy.cc.
set(CMAKE_CXX_FLAGS_INIT
  "-fno-exceptions -fno-rtti -msimd128 -mnontrapping-fptoint -mno-bulk-memory -mno-reference-types")
