# Gives the target PACKAGE::PACKAGE, also where a distribution ships no CMake files for it.
function(bbppi_find_library package header)
  find_package(${package} CONFIG QUIET)
  if(TARGET ${package}::${package})
    return()
  endif()
  find_path(${package}_INCLUDE_DIR ${header} REQUIRED)
  find_library(${package}_LIBRARY ${package} REQUIRED)
  add_library(${package}::${package} UNKNOWN IMPORTED)
  set_target_properties(${package}::${package} PROPERTIES
                        IMPORTED_LOCATION ${${package}_LIBRARY}
                        INTERFACE_INCLUDE_DIRECTORIES ${${package}_INCLUDE_DIR})
endfunction()

find_package(Threads REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
bbppi_find_library(primesieve primesieve.hpp)
bbppi_find_library(hwy hwy/highway.h)

# Only MPI's C interface is used. This switch hides the headers of the C++ bindings, but leaves
# their library on the link line.
set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out the C++ bindings of MPI" FORCE)
find_package(MPI REQUIRED COMPONENTS CXX)
get_target_property(mpi_libraries MPI::MPI_CXX INTERFACE_LINK_LIBRARIES)
if(mpi_libraries)
  list(FILTER mpi_libraries EXCLUDE REGEX "libmpi(_|ch)?cxx[^/]*$")
  set_target_properties(MPI::MPI_CXX PROPERTIES INTERFACE_LINK_LIBRARIES "${mpi_libraries}")
endif()
