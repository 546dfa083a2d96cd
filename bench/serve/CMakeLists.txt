add_executable(serve_bench main.cpp)
tutor_configure(serve_bench)
target_link_libraries(serve_bench PRIVATE tutor_network tutor_local_engine)
add_dependencies(serve_bench cuda-tutor)
