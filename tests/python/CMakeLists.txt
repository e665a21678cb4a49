find_package(Python REQUIRED COMPONENTS Interpreter)
add_test(NAME PythonModule
         COMMAND Python::Interpreter -B -m pytest -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(PythonModule PROPERTIES TIMEOUT 300
                     ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
