if(CMAKE_SYSTEM_NAME STREQUAL "WASI")
  include(fuzz/json/wasi.cmake)
  return()
endif()

find_package(Catch2 3 REQUIRED PATHS "${MUSTER_TOOLS}/test" NO_DEFAULT_PATH)
include(Catch)
# conda-forge builds Catch2 against a newer C++ library than Debian has.
target_link_libraries(Catch2::Catch2 INTERFACE "${MUSTER_TOOLS}/test/lib/libstdc++.so.6")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cc)
list(FILTER support_sources EXCLUDE REGEX /session.cc$)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
muster_precompile(test_support <filesystem> <nlohmann/json.hpp> <catch2/catch_test_macros.hpp>
  <catch2/matchers/catch_matchers_string.hpp>)
muster_unite(test_support)
target_link_libraries(test_support PUBLIC muster_shim Catch2::Catch2WithMain)
set_property(SOURCE support/paths.cc PROPERTY COMPILE_DEFINITIONS
  MUSTER_SOURCE_DIR="${PROJECT_SOURCE_DIR}" MUSTER_DIST_DIR="${MUSTER_DIST}")

# Apart, so that the benchmarks need no native build of the core.
add_library(test_session STATIC support/session.cc)
target_link_libraries(test_session PUBLIC test_support muster_core)
muster_reuse_precompiled(test_session test_support)

set(cluster_support cluster/control_plane.cc cluster/deployment.cc cluster/jobs.cc)
add_library(test_cluster STATIC ${cluster_support})
target_link_libraries(test_cluster PUBLIC test_support)
muster_reuse_precompiled(test_cluster test_support)

# muster_add_tests(<folder> <label> <seconds>) makes the folder's sources one Catch2 program, each
# of whose cases is a CTest test with that label and time limit.
function(muster_add_tests folder label seconds)
  file(GLOB sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS ${folder}/*.cc)
  list(REMOVE_ITEM sources ${cluster_support})
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE test_session)
  muster_reuse_precompiled(${folder}_tests test_support)
  muster_unite(${folder}_tests)
  add_dependencies(${folder}_tests muster)
  catch_discover_tests(${folder}_tests PROPERTIES LABELS ${label} TIMEOUT ${seconds})
endfunction()

# Gives clang-tidy a command for the file.
add_library(muster-web OBJECT EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/wasm/entry/web.cc")
target_link_libraries(muster-web PRIVATE muster_sim)

muster_add_tests(unit unit 300)
muster_add_tests(cluster cluster 600)
target_link_libraries(cluster_tests PRIVATE test_cluster)
file(GLOB suites CONFIGURE_DEPENDS */tests.cmake)
foreach(suite IN LISTS suites)
  include("${suite}")
endforeach()
