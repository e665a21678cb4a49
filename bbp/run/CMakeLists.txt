# A request and some back ends in, certified digits out. It knows no MPI.
add_library(bbp_run STATIC
  audit.cpp
  audit_sampler.cpp
  auditor.cpp
  backlog.cpp
  coordinator.cpp
  crew.cpp
  jobs.cpp
  ledger.cpp
  local_transport.cpp
  naming.cpp
  open_units.cpp
  pace.cpp
  progress_meter.cpp
  run.cpp
  run_book.cpp
  scheduler.cpp
  scheduler_audits.cpp
  worker.cpp)
target_link_libraries(bbp_run PUBLIC bbp_core bbp_store Threads::Threads PRIVATE bbppi_options fmt::fmt)
