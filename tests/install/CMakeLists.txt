bbppi_add_python_test(install_test.py InstalledTree)
bbppi_add_python_test(package_test.py DebianPackage SourceArchive)
bbppi_add_python_test(man_page_test.py ManPage)
bbppi_add_python_test(completion_test.py Completion)
bbppi_add_python_test(unity_test.py UnityBuilds)
# Each of these rewrites the build folder's install_manifest.txt.
set_tests_properties(InstalledTree DebianPackage PROPERTIES RESOURCE_LOCK install_manifest)
add_test(NAME Architectures
         COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/architectures_test.cmake)
