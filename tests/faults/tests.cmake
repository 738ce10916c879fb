muster_add_tests(faults cluster 600)
target_link_libraries(faults_tests PRIVATE test_cluster)
