add_library(bbp_test_support STATIC fake_backend.cpp)
target_link_libraries(bbp_test_support PUBLIC bbp_files Threads::Threads PRIVATE bbppi_options)
