# decimal_files.py runs this one. MPFR computes the digits that it checks.
bbppi_find_library(mpfr mpfr.h)
if(TARGET mpfr::mpfr)
  add_executable(bbppi_decimal decimal.cpp)
  target_link_libraries(bbppi_decimal PRIVATE bbppi_options bbp_decimal fmt::fmt mpfr::mpfr gmp::gmp)
  set_target_properties(bbppi_decimal PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
else()
  message(STATUS "bbppi: the benchmark of decimal files needs MPFR")
endif()

# figures.py runs this program and bbppi, and writes docs/performance.md.
if(NOT BBPPI_HAVE_CUDA)
  message(STATUS "bbppi: the other benchmarks need CUDA; bench/figures.py times the CPU without them")
  return()
endif()

find_package(benchmark REQUIRED)
add_executable(bbppi_bench hashes.cpp squaring.cpp stages.cpp)
target_link_libraries(bbppi_bench PRIVATE bbppi_options bbp_benchmarks bbp_run benchmark::benchmark_main
                                          CUDA::cudart_static)
add_executable(bbppi_reading reading.cpp)
target_link_libraries(bbppi_reading PRIVATE bbppi_options bbp_formats benchmark::benchmark_main)
add_executable(bbppi_kernels kernels.cpp)
target_link_libraries(bbppi_kernels PRIVATE bbppi_options bbp_gemm fmt::fmt
                                            nlohmann_json::nlohmann_json)
set_target_properties(bbppi_bench bbppi_kernels bbppi_reading
                      PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
