# What `cmake --install` puts under its prefix. The modules and the visualizer come from other
# toolchains' builds, by way of MUSTER_DIST. They are named, because tests put files there too.
set(shared "${MUSTER_DIST}/share/muster")

install(TARGETS muster DESTINATION bin)
install(FILES "${MUSTER_DIST}/bin/kubectl-muster" DESTINATION bin)
install(FILES "${MUSTER_DIST}/lib/muster/libwasmtime.so" DESTINATION lib/muster)
install(FILES
  "${shared}/muster.wasm" "${shared}/muster-plugin.wasm" "${shared}/muster-sim.wasm"
  "${shared}/muster-stdio.wasm"
  DESTINATION share/muster)
install(DIRECTORY "${shared}/web" abi host-shim/deploy DESTINATION share/muster)
install(FILES LICENSE NOTICE DESTINATION share/doc/muster)

# A script, because not all the tools that it reads are in place when this build is configured.
get_target_property(wasmtime_include wasmtime INTERFACE_INCLUDE_DIRECTORIES)
cmake_path(GET wasmtime_include PARENT_PATH wasmtime_root)
configure_file(cmake/licenses.cmake.in licenses.cmake @ONLY)
install(SCRIPT "${PROJECT_BINARY_DIR}/licenses.cmake")

# Not CPack, whose archives keep the builder's user as the owner of every file.
set(package "muster-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
add_custom_target(tarball
  COMMAND sh -c "rm -rf ${package} ../muster-*.tar.gz"
  COMMAND "${CMAKE_COMMAND}" --install . --strip --prefix ${package}
  COMMAND tar --create --gzip --sort=name --owner=0 --group=0 --mode=go=rX
    --file ../${package}.tar.gz ${package}
  DEPENDS muster
  COMMENT "Packing ${package}.tar.gz"
  VERBATIM)
