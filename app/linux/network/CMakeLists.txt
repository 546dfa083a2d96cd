tutor_library(network USES base remote LIBRARIES Threads::Threads OpenSSL::SSL)
target_include_directories(tutor_network SYSTEM PRIVATE ${BEAST_INCLUDE_DIR})
target_compile_definitions(tutor_network PRIVATE BOOST_ASIO_DISABLE_BOOST_DATE_TIME BOOST_BEAST_USE_STD_STRING_VIEW
                                                 BOOST_ASIO_DISABLE_CO_AWAIT)
# Beast is slow to optimise, and a class's traffic is small.
target_compile_options(tutor_network PRIVATE -Og)
