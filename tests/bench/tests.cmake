# Built only by `make bench`, and never a test: nothing here may fail for being slow.
file(GLOB bench_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.cc")
add_executable(bench EXCLUDE_FROM_ALL ${bench_sources}
  limits/backlog.cc limits/messages.cc)
target_link_libraries(bench PRIVATE test_cluster)
muster_reuse_precompiled(bench test_support)
muster_unite(bench)
add_dependencies(bench muster)
