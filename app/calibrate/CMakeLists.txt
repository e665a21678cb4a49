# What a calibration finds, how it is judged, and its file. None of this needs a device.
add_library(bbp_calibration STATIC
  data/calibration.cpp
  data/file.cpp
  data/forecast.cpp
  measure/collector.cpp
  measure/compare.cpp
  measure/health.cpp
  measure/merger.cpp
  measure/sampler.cpp
  measure/schedule.cpp
  measure/statistics.cpp
  measure/telemetry.cpp
  report/bars.cpp
  report/csv.cpp
  report/drawing.cpp
  report/grid.cpp
  report/metrics.cpp
  report/page.cpp
  report/phrases.cpp
  report/roofline.cpp
  report/series.cpp
  report/table.cpp
  report/timeline.cpp)
target_link_libraries(bbp_calibration PUBLIC bbp_run nlohmann_json::nlohmann_json
                      PRIVATE bbppi_options fmt::fmt)
bbppi_optimise_lightly(bbp_calibration)

# The workloads on real devices.
add_library(bbp_benchmarks STATIC benchmarks/nvml.cpp benchmarks/pattern.cpp benchmarks/pi_benchmark.cpp)
target_link_libraries(bbp_benchmarks PUBLIC bbp_calibration
                      PRIVATE bbppi_options fmt::fmt ${CMAKE_DL_LIBS})
if(BBPPI_HAVE_CUDA)
  target_sources(bbp_benchmarks PRIVATE
    benchmarks/gpu_device.cpp
    benchmarks/gpu_peaks.cpp
    benchmarks/host_link_benchmark.cpp
    benchmarks/matrix_benchmark.cpp
    benchmarks/memory_benchmark.cpp
    benchmarks/patterned_block.cu
    benchmarks/sieve_benchmark.cpp
    benchmarks/square_benchmark.cpp
    benchmarks/squaring_batch.cu)
  target_link_libraries(bbp_benchmarks PRIVATE bbp_gemm Boost::headers primesieve::primesieve)
else()
  target_sources(bbp_benchmarks PRIVATE benchmarks/no_gpu.cpp)
endif()
