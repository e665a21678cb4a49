# Sets BBPPI_HAVE_CUDA and, if it is true, enables the language. A missing or unusable toolkit is
# no error: the program is then built for the CPU alone, and the reason is printed.

# The user's choice, else the first on PATH, else the one where NVIDIA's packages put it.
function(bbppi_find_nvcc result)
  set(names nvcc)
  if(CMAKE_CUDA_COMPILER)
    set(names ${CMAKE_CUDA_COMPILER})
  elseif(DEFINED ENV{CUDACXX})
    set(names $ENV{CUDACXX})
  endif()
  find_program(found NAMES ${names} HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT
               PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin NO_CACHE)
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# Why `nvcc` cannot build the project, or nothing. Each toolkit refuses host compilers that are
# newer than itself, and only a trial tells.
function(bbppi_nvcc_problem nvcc result)
  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE banner ERROR_QUIET)
  if(NOT banner MATCHES "release ([0-9]+\\.[0-9]+)")
    set(${result} "${nvcc} does not tell its version" PARENT_SCOPE)
    return()
  elseif(CMAKE_MATCH_1 VERSION_LESS 12.0)
    set(${result} "${nvcc} is CUDA ${CMAKE_MATCH_1}, and 12.0 or later is needed" PARENT_SCOPE)
    return()
  endif()

  set(host "")
  if(CMAKE_CUDA_HOST_COMPILER)
    set(host -ccbin ${CMAKE_CUDA_HOST_COMPILER})
  elseif(DEFINED ENV{CUDAHOSTCXX})
    set(host -ccbin $ENV{CUDAHOSTCXX})
  endif()
  set(trial ${PROJECT_BINARY_DIR}/CMakeFiles/nvcc_trial)
  file(WRITE ${trial}.cu "__global__ void trial() {}\n")
  execute_process(COMMAND ${nvcc} ${host} -std=c++20 -c ${trial}.cu -o ${trial}.o
                  RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(failed)
    set(${result} "${nvcc} cannot compile C++20 here (try another CUDAHOSTCXX):\n${log}"
        PARENT_SCOPE)
  endif()
endfunction()

include(${CMAKE_CURRENT_LIST_DIR}/Architectures.cmake)

set(cuda_problem "")
if(NOT BBPPI_CUDA)
  set(cuda_problem "BBPPI_CUDA is off")
else()
  bbppi_find_nvcc(nvcc)
  if(nvcc)
    bbppi_nvcc_problem(${nvcc} cuda_problem)
  else()
    set(cuda_problem "no CUDA compiler (nvcc) was found")
  endif()
endif()
if(cuda_problem AND BBPPI_REQUIRE_CUDA)
  message(FATAL_ERROR "This build must have the GPU back end, but ${cuda_problem}")
elseif(cuda_problem)
  set(BBPPI_HAVE_CUDA OFF)
  message(STATUS "bbppi: building a CPU-only program, because ${cuda_problem}")
  return()
endif()

set(BBPPI_HAVE_CUDA ON)
set(CMAKE_CUDA_COMPILER ${nvcc} CACHE FILEPATH "CUDA compiler")
if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND ${nvcc} --list-gpu-arch OUTPUT_VARIABLE listing
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" known "${listing}")
  set(BBPPI_ONLY_LOCAL_GPUS ${BBPPI_LOCAL_GPUS})
  if(BBPPI_LOCAL_GPUS)
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE capabilities ERROR_QUIET TIMEOUT 60)
    bbppi_local_architectures("${known}" "${capabilities}" CMAKE_CUDA_ARCHITECTURES)
  else()
    bbppi_every_architecture("${known}" CMAKE_CUDA_ARCHITECTURES)
  endif()
endif()
# The static runtime loads the driver only when asked to, so the program starts without one.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)
find_package(CUDAToolkit 12.0 REQUIRED)

set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
if(CMAKE_VERSION VERSION_LESS 3.25.2)  # which first knew that nvcc has C++20
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
message(STATUS "bbppi: building with CUDA ${CUDAToolkit_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
if(BBPPI_ONLY_LOCAL_GPUS AND CMAKE_CUDA_ARCHITECTURES MATCHES "virtual")
  message(STATUS "bbppi: no GPU was found, so this build has only PTX. It needs a driver for CUDA "
                 "${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR} or later, starts slowly "
                 "the first time and computes more slowly. For full speed, build again on a machine "
                 "with the GPU, or for every GPU: cmake -B ${PROJECT_BINARY_DIR} "
                 "-DBBPPI_LOCAL_GPUS=OFF")
endif()
