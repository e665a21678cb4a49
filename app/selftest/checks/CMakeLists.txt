# The checks of `bbppi selftest`. The tests of bbp/ share their comparisons.
add_library(bbp_selftest STATIC
  arith_routines.cpp
  awkward_operands.cpp
  checks.cpp
  prime_lists.cpp
  prime_reference.cpp
  reference.cpp
  sums.cpp)
target_link_libraries(bbp_selftest
  PUBLIC bbp_core
  PRIVATE bbppi_options bbp_run Boost::headers fmt::fmt primesieve::primesieve)
bbppi_optimise_lightly(bbp_selftest)
if(BBPPI_HAVE_CUDA)
  target_sources(bbp_selftest PRIVATE arith_routines.cu matrix_kernels.cpp)
  target_link_libraries(bbp_selftest PRIVATE bbp_gemm CUDA::cudart_static)
else()
  target_sources(bbp_selftest PRIVATE no_matrix_kernels.cpp)
endif()
