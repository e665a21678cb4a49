bbppi_add_test(app_test
  SOURCES number_test.cpp run_options_test.cpp report_test.cpp progress_display_test.cpp
          estimate_test.cpp
  LIBRARIES bbp_app fmt::fmt)

bbppi_add_test(program_test
  SOURCES process.cpp program_test.cpp launcher_test.cpp running.cpp stopping_test.cpp
          checkpoint_test.cpp
  LIBRARIES bbp_core fmt::fmt nlohmann_json::nlohmann_json)
add_dependencies(program_test bbppi)

bbppi_add_test(stored_run_test
  SOURCES process.cpp stored_run_test.cpp
  LIBRARIES bbp_store fmt::fmt nlohmann_json::nlohmann_json)
add_dependencies(stored_run_test bbppi)
