# Every target of the project links bbppi_options privately.
add_library(bbppi_options INTERFACE)
target_include_directories(bbppi_options INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_definitions(bbppi_options INTERFACE BBPPI_HAVE_CUDA=$<BOOL:${BBPPI_HAVE_CUDA}>)
target_compile_definitions(bbppi_options INTERFACE BBPPI_HAVE_HIGHWAY=$<BOOL:${BBPPI_HAVE_HIGHWAY}>)

# Modular products in doubles are exact only if the compiler fuses nothing on its own.
set(cxx_options -ffp-contract=off -Wall -Wextra -Wconversion)
set(cuda_options --fmad=false --expt-relaxed-constexpr
                 -Xcompiler=-ffp-contract=off,-Wall,-Wextra,-Wconversion)
if(BBPPI_WERROR)
  list(APPEND cxx_options -Werror)
  list(APPEND cuda_options --Werror=all-warnings -Xcompiler=-Werror)
endif()
target_compile_options(bbppi_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${cxx_options}>"
                                               "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")

# Headers and their templates take most of a file's time, so each target's files are compiled
# together, unless CMAKE_UNITY_BUILD is given. Their unnamed namespaces must therefore not clash.
# clang-tidy reads every file alone, so a missing include does not go unseen.
function(bbppi_use_unity_builds folder)
  if(DEFINED CMAKE_UNITY_BUILD)
    return()
  endif()
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    bbppi_bundle_cuda_files(${target} ${folder})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endforeach()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(inner IN LISTS folders)
    bbppi_use_unity_builds(${inner})
  endforeach()
endfunction()

# CMake does this itself only from 3.31 on.
function(bbppi_bundle_cuda_files target folder)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cu$")
  list(TRANSFORM sources PREPEND ${folder}/)
  foreach(source IN LISTS sources)
    get_property(alone SOURCE ${source} DIRECTORY ${folder} PROPERTY SKIP_UNITY_BUILD_INCLUSION)
    if(alone)
      list(REMOVE_ITEM sources ${source})
    endif()
  endforeach()
  if(NOT sources)
    return()
  endif()
  list(JOIN sources "\"\n#include \"" includes)
  set(bundle ${PROJECT_BINARY_DIR}/Unity/${target}.cu)
  file(CONFIGURE OUTPUT ${bundle} CONTENT "#include \"@includes@\"\n" @ONLY)
  target_sources(${target} PRIVATE ${bundle})
  set_property(SOURCE ${sources} DIRECTORY ${folder} PROPERTY HEADER_FILE_ONLY ON)
  set_property(SOURCE ${sources} ${bundle} DIRECTORY ${folder} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# For code whose speed does not matter. At -O1, GCC takes a moved std::optional for uninitialised.
function(bbppi_optimise_lightly target)
  target_compile_options(${target} PRIVATE $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O1>
                                           $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-maybe-uninitialized>)
endfunction()
