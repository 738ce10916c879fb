find_package(CURL REQUIRED)
find_package(Threads REQUIRED)
# Linked in, so that an installed program needs only libcurl, whose TLS the system keeps up to date.
find_library(YAML_LIBRARY NAMES libyaml.a yaml REQUIRED)

set(wasmtime_root "${MUSTER_TOOLS}/wasmtime")
if(DEFINED ENV{WASMTIME_ROOT})
  set(wasmtime_root "$ENV{WASMTIME_ROOT}")
endif()
# The program finds the library beside itself, so that build/dist can be moved.
set(wasmtime_library "${MUSTER_DIST}/lib/muster/libwasmtime.so")
configure_file("${wasmtime_root}/lib/libwasmtime.so" "${wasmtime_library}" COPYONLY)
add_library(wasmtime SHARED IMPORTED GLOBAL)
set_target_properties(wasmtime PROPERTIES
  IMPORTED_LOCATION "${wasmtime_library}"
  IMPORTED_NO_SONAME ON
  INTERFACE_INCLUDE_DIRECTORIES "${wasmtime_root}/include")

file(GLOB_RECURSE shim_sources CONFIGURE_DEPENDS *.cc)
list(FILTER shim_sources EXCLUDE REGEX "/main\\.cc$")
add_library(muster_shim STATIC ${shim_sources})
target_include_directories(muster_shim PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
muster_precompile(muster_shim <filesystem>)
muster_unite(muster_shim)
target_compile_definitions(muster_shim PUBLIC MUSTER_VERSION="${PROJECT_VERSION}")
target_link_libraries(muster_shim PUBLIC
  muster_protocol wasmtime CURL::libcurl "${YAML_LIBRARY}" Threads::Threads)

add_executable(muster main.cc)
target_link_libraries(muster PRIVATE muster_shim)
set_target_properties(muster PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${MUSTER_DIST}/bin"
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "$ORIGIN/../lib/muster")
if(MUSTER_SANITIZE)
  set_target_properties(muster PROPERTIES OUTPUT_NAME muster-sanitized)
else()
  # On the PATH, this name makes it `kubectl muster`.
  add_custom_command(TARGET muster POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E create_symlink muster "${MUSTER_DIST}/bin/kubectl-muster")
endif()
