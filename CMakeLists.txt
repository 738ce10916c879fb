cmake_minimum_required(VERSION 3.25)
project(Muster VERSION 0.2.0 LANGUAGES CXX)

option(MUSTER_TESTS "Build the tests" OFF)
option(MUSTER_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
set(MUSTER_DIST "${PROJECT_SOURCE_DIR}/build/dist" CACHE PATH "Where the programs and modules go")
set(MUSTER_TOOLS "${PROJECT_SOURCE_DIR}/.tools" CACHE PATH "Where scripts/setup.py installs")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(
  -Wall -Wextra -Wconversion -Wshadow -Werror
  -Wno-missing-field-initializers # Aggregates are built from the members that matter.
  -ffp-contract=off # Scores must be the same in every build.
  -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
if(MUSTER_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

# The header-only libraries, which serve every target alike.
add_library(muster_headers INTERFACE)
target_include_directories(muster_headers SYSTEM INTERFACE "${MUSTER_TOOLS}/native/include")

# Everything is compiled after this has passed.
file(GLOB_RECURSE layered_files CONFIGURE_DEPENDS
  wasm/*.h wasm/*.cc host-shim/native/*.h host-shim/native/*.cc)
add_custom_command(OUTPUT layers.checked
  COMMAND "${CMAKE_COMMAND}" -P "${PROJECT_SOURCE_DIR}/cmake/layers.cmake"
  COMMAND "${CMAKE_COMMAND}" -E touch layers.checked
  DEPENDS cmake/layers.cmake ${layered_files}
  COMMENT "Checking the layers"
  VERBATIM)
add_custom_target(layers DEPENDS layers.checked)

include(cmake/compile_time.cmake)
add_subdirectory(wasm)
if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(host-shim/native)
  if(NOT MUSTER_SANITIZE)
    include(cmake/install.cmake)
  endif()
endif()
if(MUSTER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
