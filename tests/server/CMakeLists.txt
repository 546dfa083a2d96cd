tutor_test(server LIBRARIES tutor_server window_driver NEEDS lessons cuda-tutor-runner)
target_sources(server_tests PRIVATE ../fuzz/readers/mutation.cpp)
