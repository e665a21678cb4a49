find_package(GTest REQUIRED)
include(GoogleTest)
include(${PROJECT_SOURCE_DIR}/cmake/PythonTests.cmake)

function(bbppi_add_test_program name sources libraries)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE bbppi_options GTest::gtest_main GTest::gmock ${libraries})
  # Optimising would double the time to build them, and the work is in the libraries.
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endfunction()

# bbppi_add_test(NAME SOURCES ... LIBRARIES ...) makes one GoogleTest program.
function(bbppi_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  bbppi_add_test_program(${name} "${arg_SOURCES}" "${arg_LIBRARIES}")
  # Tests name their data relative to the root of the source tree.
  gtest_discover_tests(${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST
                       PROPERTIES TIMEOUT 300)
endfunction()

# Likewise, but the tests with "Gpu" in their name get the label gpu.
# With ALONE, nothing runs beside those that need a GPU, since they take all its memory.
function(bbppi_add_device_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALONE" "" "SOURCES;LIBRARIES")
  bbppi_add_test_program(${name} "${arg_SOURCES}" "${arg_LIBRARIES}")
  set(discovery WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} NO_PRETTY_VALUES)
  gtest_discover_tests(${name} ${discovery} TEST_FILTER -*Gpu* PROPERTIES TIMEOUT 300)
  gtest_discover_tests(${name} ${discovery} TEST_FILTER *Gpu*
                       PROPERTIES TIMEOUT 900 LABELS gpu RUN_SERIAL ${arg_ALONE})
endfunction()

# Simple things first, so that the first failure is the informative one.
add_subdirectory(support)
add_subdirectory(bbp)
add_subdirectory(gemm_kernels)
if(BBPPI_PYTHON)
  add_subdirectory(python)
endif()
if(BBPPI_CLI AND BBPPI_MPI)  # these start the program, many of them under mpirun
  add_subdirectory(mpi)
  add_subdirectory(app)
  add_subdirectory(release)
  add_subdirectory(install)
  add_subdirectory(docs)
endif()
