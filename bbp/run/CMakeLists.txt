# A request and some back ends in, certified digits out. It knows no MPI.
add_library(bbp_run STATIC
  backlog.cpp
  coordinator.cpp
  jobs.cpp
  ledger.cpp
  local_transport.cpp
  naming.cpp
  pace.cpp
  progress_meter.cpp
  run.cpp
  scheduler.cpp
  worker.cpp)
target_link_libraries(bbp_run PUBLIC bbp_core Threads::Threads PRIVATE bbppi_options fmt::fmt)
