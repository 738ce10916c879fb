# Built only by `make bench`, and never a test: nothing here may fail for being slow.
file(GLOB bench_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.cc")
add_executable(bench EXCLUDE_FROM_ALL ${bench_sources}
  cluster/control_plane.cc cluster/deployment.cc cluster/jobs.cc
  limits/backlog.cc limits/messages.cc)
target_link_libraries(bench PRIVATE test_support)
muster_reuse_precompiled(bench test_support)
add_dependencies(bench muster)
