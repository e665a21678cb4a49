# The mathematics and the back ends: a range in, its certified share out.
add_library(bbp_core STATIC
  arith/ladder.cpp
  series/job.cpp
  exact/interval.cpp
  exact/prefix_table.cpp
  exact/tail.cpp
  sieve/host_primes.cpp
  plan/cost_model.cpp
  plan/memory.cpp
  plan/parts.cpp
  plan/planner.cpp
  plan/sampling.cpp
  cpu/cpu_backend.cpp
  cpu/evaluate_doubles.cpp
  cpu/evaluate_montgomery.cpp)
target_link_libraries(bbp_core PRIVATE bbppi_options Boost::headers fmt::fmt hwy::hwy
                                       primesieve::primesieve Threads::Threads)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Ordering instructions before registers are assigned spills fewer vectors: a fifth faster.
  # The note on the ABI concerns calls to code from GCC 4.5.
  set_source_files_properties(cpu/evaluate_doubles.cpp PROPERTIES
                              COMPILE_OPTIONS "-fschedule-insns;-fsched-pressure;-Wno-psabi")
endif()
if(BBPPI_HAVE_CUDA)
  target_sources(bbp_core PRIVATE
    sieve/gpu_sieve.cpp
    sieve/sieve_kernels.cu
    gpu/device_sum.cpp
    gpu/gpu_backend.cpp
    gpu/gpu_tuning.cpp
    gpu/launch_doubles.cu
    gpu/launch_montgomery.cu
    gpu/survey.cpp)
  target_link_libraries(bbp_core PRIVATE CUDA::cudart_static)
else()
  target_sources(bbp_core PRIVATE gpu/no_gpu.cpp)
endif()

add_subdirectory(store)
add_subdirectory(run)
