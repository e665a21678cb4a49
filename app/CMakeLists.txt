# The command line: a folder for each command, and cli/ for what they share. The parts of two
# commands that need no MPI are libraries of their own, so that tests can link them alone.
add_subdirectory(calibrate)
add_subdirectory(selftest/checks)

add_library(bbp_app STATIC
  audit/command.cpp
  audit/report.cpp
  calibrate/command.cpp
  calibrate/options.cpp
  calibrate/reporter.cpp
  cli/arguments.cpp
  cli/command.cpp
  cli/device_options.cpp
  cli/format.cpp
  cli/output.cpp
  cli/progress.cpp
  cli/read_options.cpp
  cli/values.cpp
  digits/command.cpp
  digits/options.cpp
  digits/outcome.cpp
  digits/report.cpp
  digits/speed_hints.cpp
  digits/windows.cpp
  estimate/command.cpp
  estimate/prediction.cpp
  estimate/report.cpp
  hash/command.cpp
  merge/command.cpp
  merge/missing_work_report.cpp
  merge/output.cpp
  merge/repair_report.cpp
  merge/report.cpp
  merge/shell_commands.cpp
  plan/command.cpp
  repair/command.cpp
  selftest/command.cpp
  selftest/report.cpp
  selftest/results.cpp
  status/command.cpp
  status/report.cpp
  verify/command.cpp
  verify/json.cpp
  verify/report.cpp)
target_link_libraries(bbp_app
  PUBLIC bbp_run bbp_selftest nlohmann_json::nlohmann_json
  PRIVATE bbppi_options bbp_mpi bbp_benchmarks bbp_verify Boost::program_options fmt::fmt)

list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
string(REPLACE "-real" "" architectures "${architectures}")
string(REPLACE "-virtual" " as PTX" architectures "${architectures}")
bbppi_optimise_lightly(bbp_app)
target_compile_definitions(bbp_app PRIVATE
  BBPPI_VERSION="${PROJECT_VERSION}" BBPPI_HAVE_MPI=$<BOOL:${BBPPI_MPI}>
  "BBPPI_CUDA_DESCRIPTION=\"${CUDAToolkit_VERSION}, architectures ${architectures}\"")

add_executable(bbppi main.cpp)
target_link_libraries(bbppi PRIVATE bbppi_options bbp_app)
set_target_properties(bbppi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
