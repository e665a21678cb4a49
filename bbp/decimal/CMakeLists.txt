# Decimal digits, and their comparison with a hash of pi.
add_library(bbp_decimal STATIC
  digits.cpp)
target_link_libraries(bbp_decimal PUBLIC bbp_core bbp_util PRIVATE bbppi_options fmt::fmt gmp::gmp)
