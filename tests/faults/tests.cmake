muster_add_tests(faults cluster 600)
target_sources(faults_tests PRIVATE cluster/control_plane.cc cluster/jobs.cc)
