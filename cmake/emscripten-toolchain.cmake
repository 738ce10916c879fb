# Compiles with the Emscripten at $EMSDK, or else with the one that scripts/setup.py installs.
if(DEFINED ENV{EMSDK})
  set(emscripten "$ENV{EMSDK}/upstream/emscripten")
else()
  file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}/../.tools/emscripten/bin/emcc" emcc)
  cmake_path(GET emcc PARENT_PATH emscripten)
endif()
include("${emscripten}/cmake/Modules/Platform/Emscripten.cmake")

set(CMAKE_CXX_FLAGS_INIT "-fno-exceptions -fno-rtti -msimd128 -mbulk-memory -mnontrapping-fptoint")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "")
