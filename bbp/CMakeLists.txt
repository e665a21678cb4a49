# The library. It knows no MPI.
add_library(bbp_util STATIC
  util/control_groups.cpp
  util/file.cpp
  util/memory.cpp
  util/number.cpp
  util/text.cpp)
target_link_libraries(bbp_util PRIVATE bbppi_options Boost::headers fmt::fmt)

# The mathematics and the back ends: a range in, its certified share out.
add_library(bbp_core STATIC
  arith/ladder.cpp
  series/sum_spec.cpp
  exact/interval.cpp
  exact/prefix_cache.cpp
  exact/prefix_table.cpp
  exact/running_prefix.cpp
  exact/share.cpp
  exact/tail.cpp
  sieve/host_primes.cpp
  plan/arithmetics.cpp
  plan/batch_check.cpp
  plan/cost_model.cpp
  plan/even_cut.cpp
  plan/memory.cpp
  plan/parts.cpp
  plan/passes.cpp
  plan/planner.cpp
  plan/sampling.cpp
  gpu/built_code.cpp
  cpu/chunk_sum.cpp
  cpu/cpu_backend.cpp
  cpu/evaluate_doubles.cpp
  cpu/evaluate_hash.cpp
  cpu/evaluate_montgomery.cpp)
target_link_libraries(bbp_core PRIVATE bbppi_options Boost::headers fmt::fmt primesieve::primesieve
                                       Threads::Threads ${BBPPI_HIGHWAY})
# Highway includes two of these again, and the compiler's inlining is tuned for each alone.
set_source_files_properties(cpu/evaluate_doubles.cpp cpu/evaluate_hash.cpp
                            cpu/evaluate_montgomery.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Ordering instructions before registers are assigned spills fewer vectors: a fifth faster.
  # The note on the ABI concerns calls to code from GCC 4.5.
  set_source_files_properties(cpu/evaluate_doubles.cpp cpu/evaluate_hash.cpp PROPERTIES
                              COMPILE_OPTIONS "-fschedule-insns;-fsched-pressure;-Wno-psabi")
endif()
if(BBPPI_HAVE_CUDA)
  target_sources(bbp_core PRIVATE
    sieve/gpu_sieve.cpp
    sieve/bucket_sieve.cu
    sieve/segment_sieve.cu
    gpu/device_sum.cpp
    gpu/gpu_backend.cpp
    gpu/gpu_tuning.cpp
    gpu/launch_body.cu
    gpu/launch_doubles.cu
    gpu/launch_montgomery.cu
    gpu/gpu_scan.cpp)
  # The longest to compile, which for many architectures pays to do side by side.
  set_source_files_properties(gpu/launch_doubles.cu gpu/launch_montgomery.cu PROPERTIES
                              SKIP_UNITY_BUILD_INCLUSION ON)
  list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
  target_compile_definitions(bbp_core PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:BBPPI_CUDA_ARCHITECTURES=\"${architectures}\">")
  target_link_libraries(bbp_core PUBLIC bbp_util PRIVATE CUDA::cudart_static)
else()
  target_sources(bbp_core PRIVATE gpu/no_gpu.cpp)
endif()

# Checkpoints and parts: their format, their files, and adding them up.
add_library(bbp_files STATIC
  checkpoint/certify.cpp
  checkpoint/checkpoint.cpp
  checkpoint/diagnosis.cpp
  checkpoint/files.cpp
  checkpoint/format.cpp
  checkpoint/framing.cpp
  checkpoint/plausibility.cpp
  checkpoint/state.cpp
  checkpoint/window_log.cpp
  merge/joined_run.cpp
  merge/load.cpp
  merge/missing_work.cpp
  merge/overlaps.cpp
  merge/status.cpp
  merge/stored_run.cpp
  merge/suspects.cpp)
target_link_libraries(bbp_files PUBLIC bbp_core bbp_util Threads::Threads
                                PRIVATE bbppi_options Boost::headers fmt::fmt)

# A whole run, and the devices that it uses.
add_library(bbp_run STATIC
  devices/describe.cpp
  devices/devices.cpp
  devices/hosts.cpp
  devices/placement.cpp
  devices/rank_info.cpp
  devices/real_devices.cpp
  reference/known_digits.cpp
  reference/mismatch.cpp
  run/audit.cpp
  run/completion.cpp
  run/coordinator.cpp
  run/folder_plan.cpp
  run/last_save.cpp
  run/progress_meter.cpp
  run/repair.cpp
  run/request.cpp
  run/resume.cpp
  run/run.cpp
  run/run_series.cpp
  run/short_runs.cpp
  run/transport.cpp
  run/window_runs.cpp
  run/windows.cpp
  run/worker.cpp
  schedule/backlog.cpp
  schedule/ledger.cpp
  schedule/open_units.cpp
  schedule/recheck.cpp
  schedule/recheck_queue.cpp
  schedule/scheduler.cpp
  schedule/scheduler_faults.cpp
  schedule/unit_sizer.cpp
  schedule/worker_table.cpp)
target_link_libraries(bbp_run PUBLIC bbp_files PRIVATE bbppi_options fmt::fmt)
target_compile_definitions(bbp_run PRIVATE BBPPI_VERSION="${PROJECT_VERSION}")
bbppi_optimise_lightly(bbp_run)

add_subdirectory(decimal)
add_subdirectory(verify)
add_subdirectory(api)
