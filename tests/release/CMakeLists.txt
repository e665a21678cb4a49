# What the releases promised. Later releases may add to it, and take nothing away.
bbppi_add_python_test(interface_test.py ReleasedOptions ReleasedJson ReleasedExitCodes
                      ReleasedNames)
bbppi_add_python_test(files_test.py ReleasedCheckpoints ReleasedParts ReleasedVersion2
                      ReleasedCalibration)

# It links the public library alone, as a user's program does.
add_executable(released_header released_header.cpp)
target_link_libraries(released_header PRIVATE bbppi::bbp)
set_target_properties(released_header PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME ReleasedHeader COMMAND released_header)
set_tests_properties(ReleasedHeader PROPERTIES TIMEOUT 300)
