add_executable(core_test arith_test.cpp interval_test.cpp sieve_test.cpp backend_test.cpp
                         reference.cpp)
target_link_libraries(core_test PRIVATE bbppi_options bbp_core Boost::headers hwy::hwy
                                        primesieve::primesieve GTest::gtest_main)
if(BBPPI_HAVE_CUDA)
  target_sources(core_test PRIVATE arith_probe.cu)
  target_link_libraries(core_test PRIVATE CUDA::cudart_static)
endif()
set_target_properties(core_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

set(discovery WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} NO_PRETTY_VALUES)
gtest_discover_tests(core_test ${discovery} TEST_FILTER -*Gpu* PROPERTIES TIMEOUT 300)
gtest_discover_tests(core_test ${discovery} TEST_FILTER *Gpu* PROPERTIES TIMEOUT 900 LABELS gpu)
