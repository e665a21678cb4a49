#pragma once

#include <benchmark/benchmark.h>

#include "bbp/gpu/gpu_backend.h"

namespace bbp {

// Whether there is none, in which case the benchmark is reported as skipped.
inline bool skippedWithoutGpu(benchmark::State& state) {
  const GpuSurvey survey = findGpus();
  if (survey.gpus.empty()) state.SkipWithError(survey.whyNone.c_str());
  return survey.gpus.empty();
}

}  // namespace bbp
