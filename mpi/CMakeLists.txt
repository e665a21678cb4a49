# The processes of an MPI job: how they start and end, and the messages between them. Only
# session.cpp includes mpi.h.
add_library(bbp_mpi STATIC
  follower.cpp
  job.cpp
  launcher.cpp
  message.cpp
  message_handler.cpp
  rank_group.cpp
  stop_signals.cpp
  lockstep/lockstep.cpp
  lockstep/step_runner.cpp
  run/run.cpp)
target_link_libraries(bbp_mpi PUBLIC bbp_run nlohmann_json::nlohmann_json
                      PRIVATE bbppi_options fmt::fmt)
bbppi_optimise_lightly(bbp_mpi)
if(BBPPI_MPI)
  target_sources(bbp_mpi PRIVATE session.cpp)
  target_link_libraries(bbp_mpi PRIVATE MPI::MPI_CXX)
  # An object of its own, so that a test can link no_mpi.cpp in its place.
  set_source_files_properties(session.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
else()
  target_sources(bbp_mpi PRIVATE no_mpi.cpp)
endif()
