find_package(GTest REQUIRED)
include(GoogleTest)

# bbppi_add_test(NAME SOURCES ... LIBRARIES ...) makes one GoogleTest program.
function(bbppi_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE bbppi_options GTest::gtest_main GTest::gmock
                                        ${arg_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  # Tests name their data relative to the root of the source tree.
  gtest_discover_tests(${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST
                       PROPERTIES TIMEOUT 300)
endfunction()

# Simple things first, so that the first failure is the informative one.
add_subdirectory(core)
add_subdirectory(store)
add_subdirectory(run)
add_subdirectory(mpi)
add_subdirectory(app)
