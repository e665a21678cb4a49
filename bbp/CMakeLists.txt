# The mathematics and the back ends: a range in, its certified share out.
add_library(bbp_core STATIC
  series/job.cpp
  exact/interval.cpp
  plan/cost_model.cpp)
target_link_libraries(bbp_core PRIVATE bbppi_options Boost::headers fmt::fmt)

add_subdirectory(run)
