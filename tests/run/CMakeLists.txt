add_subdirectory(../support support)

bbppi_add_test(run_tests
  SOURCES ledger_test.cpp scheduler_test.cpp audit_test.cpp simulation.cpp run_test.cpp
          certify_test.cpp resume_test.cpp
  LIBRARIES bbp_run bbp_test_support)
