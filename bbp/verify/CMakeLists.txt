# The check of files of digits: read, plan, compute, verdict.
add_subdirectory(formats)

add_library(bbp_verify STATIC
  background_read.cpp
  decimal_check.cpp
  hex_check.cpp
  locate.cpp
  plan.cpp
  resources.cpp
  run_values.cpp
  session.cpp
  stated_claims.cpp
  stored_runs.cpp
  verdict.cpp
  verify.cpp)
target_link_libraries(bbp_verify PUBLIC bbp_formats bbp_run PRIVATE bbppi_options fmt::fmt)
bbppi_optimise_lightly(bbp_verify)
