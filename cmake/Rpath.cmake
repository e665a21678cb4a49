# Dependencies from conda or from environment modules are where the loader does not look. CMake's
# own INSTALL_RPATH_USE_LINK_PATH would leave out .deps, as it is in the source tree, and would name
# the folder of Debian's Open MPI, which holds only links to the usual place.
#
# bbppi_set_install_rpath(TARGET DEPENDENCY...) covers the library's dependencies and those named.
function(bbppi_set_install_rpath target)
  if(DEFINED CMAKE_INSTALL_RPATH)
    return()
  endif()
  foreach(dependency IN ITEMS fmt::fmt primesieve::primesieve ${BBPPI_HIGHWAY} ${ARGN})
    set(library ${dependency})
    if(TARGET ${dependency})
      get_target_property(library ${dependency} LOCATION)
    endif()
    if(NOT library MATCHES "^/.*\\.so(\\.[0-9.]+)?$")
      continue()
    endif()
    file(REAL_PATH ${library} library)
    cmake_path(GET library PARENT_PATH folder)
    if(NOT folder MATCHES "^(/usr)?/lib(64|/${CMAKE_LIBRARY_ARCHITECTURE})?$")
      set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${folder})
    endif()
  endforeach()
  # Otherwise CMake pads the build's rpath with empty entries, which mean the current folder.
  set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
endfunction()
