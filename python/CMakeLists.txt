# The Python package. pip installs it, and the tests import it from the build's python/.
find_package(Python 3.9 COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(NOT Python_FOUND)
  message(FATAL_ERROR "The module needs Python 3.9 or later, with its headers. To get them:\n"
                      "  sudo apt install python3-dev")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 2.2 CONFIG QUIET)
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "The module needs nanobind. To get it:\n"
                      "  ${Python_EXECUTABLE} -m pip install 'nanobind>=2.2,<3'")
endif()

nanobind_add_module(bbppi_native STABLE_ABI NB_SUPPRESS_WARNINGS native.cpp)
target_link_libraries(bbppi_native PRIVATE bbppi_options bbp_api)
target_compile_definitions(bbppi_native PRIVATE BBPPI_VERSION="${PROJECT_VERSION}")
# The static CUDA runtime must not meet that of another package, such as PyTorch.
target_link_options(bbppi_native PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(bbppi_native PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY bbppi)
bbppi_set_install_rpath(bbppi_native)

if(SKBUILD)
  bbppi_set_install_rpath(bbppi Boost::program_options ${MPI_CXX_LIBRARIES})
  # Among the scripts, auditwheel would wrap the program in a way that fails under pip's --user.
  install(TARGETS bbppi bbppi_native DESTINATION bbppi)
else()
  foreach(file IN ITEMS __init__.py __main__.py _running.py _verdict.py)
    configure_file(bbppi/${file} bbppi/${file} COPYONLY)
  endforeach()
  if(BBPPI_CLI)
    file(CREATE_LINK ../../bbppi ${CMAKE_CURRENT_BINARY_DIR}/bbppi/bbppi SYMBOLIC)
  endif()
endif()
