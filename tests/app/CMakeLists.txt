bbppi_add_device_test(selftest_test
  SOURCES selftest/checks_test.cpp
  LIBRARIES bbp_selftest bbp_test_support $<TARGET_NAME_IF_EXISTS:bbp_gemm>)
bbppi_add_test(calibration_report_test
  SOURCES calibrate/file_test.cpp calibrate/report_test.cpp
  LIBRARIES bbp_calibration)

add_library(mock_nvml SHARED calibrate/mock_nvml.cpp)
target_link_libraries(mock_nvml PRIVATE bbppi_options)
bbppi_add_device_test(calibration_test ALONE
  SOURCES calibrate/measuring_test.cpp calibrate/compare_test.cpp
          calibrate/pattern_test.cpp calibrate/slow_device_test.cpp
  LIBRARIES bbp_benchmarks bbp_test_support fmt::fmt $<TARGET_NAME_IF_EXISTS:bbp_gemm>)
target_compile_definitions(calibration_test PRIVATE BBPPI_MOCK_NVML="$<TARGET_FILE:mock_nvml>")
add_dependencies(calibration_test mock_nvml)

bbppi_add_test(app_test
  SOURCES cli/number_test.cpp digits/options_test.cpp digits/report_test.cpp cli/progress_test.cpp
          cli/text_test.cpp estimate/estimate_test.cpp
  LIBRARIES bbp_app fmt::fmt)

add_executable(fake_calibrate calibrate/fake_calibrate.cpp)
target_link_libraries(fake_calibrate PRIVATE bbppi_options bbp_app bbp_test_support)

bbppi_add_test(program_test
  SOURCES process.cpp running.cpp digits/program_test.cpp digits/launcher_test.cpp
          digits/stopping_test.cpp digits/checkpoint_test.cpp merge/stored_run_test.cpp
          hash/hash_test.cpp audit/record_test.cpp digits/windows_test.cpp
          plan/plan_test.cpp
          selftest/selftest_test.cpp calibrate/calibrate_test.cpp verify/verify_test.cpp
          verify/cases_test.cpp verify/checker_test.cpp verify/decimal_test.cpp
          ../bbp/reference.cpp
  LIBRARIES bbp_app bbp_calibration bbp_verify bbp_test_support Boost::headers fmt::fmt
            nlohmann_json::nlohmann_json)
set_property(SOURCE calibrate/calibrate_test.cpp PROPERTY COMPILE_DEFINITIONS
             BBPPI_FAKE_CALIBRATE="$<TARGET_FILE:fake_calibrate>")
add_dependencies(program_test bbppi fake_calibrate)

# The linker takes no session from the library when it has one already.
add_executable(bbppi_without_mpi ${PROJECT_SOURCE_DIR}/app/main.cpp
                                 ${PROJECT_SOURCE_DIR}/mpi/no_mpi.cpp)
target_link_libraries(bbppi_without_mpi PRIVATE bbppi_options bbp_app)
set_target_properties(bbppi_without_mpi PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
bbppi_optimise_lightly(bbppi_without_mpi)
bbppi_add_python_test(no_mpi_test.py WithoutMpi)
