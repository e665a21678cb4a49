# Decimal digits, and their comparison with a hash of pi.
add_library(bbp_decimal STATIC
  background.cpp
  check.cpp
  cpu_power.cpp
  difference.cpp
  digits.cpp
  memory.cpp
  product.cpp)
target_link_libraries(bbp_decimal PUBLIC bbp_core bbp_util
                                  PRIVATE bbppi_options Boost::headers fmt::fmt gmp::gmp
                                          Threads::Threads)
# It needs cuFFT neither to build nor to start.
if(BBPPI_HAVE_CUDA)
  target_sources(bbp_decimal PRIVATE gpu_power.cpp power_kernels.cu)
  target_link_libraries(bbp_decimal PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
else()
  target_sources(bbp_decimal PRIVATE no_gpu_power.cpp)
endif()
