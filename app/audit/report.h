// What `bbppi audit` covered and found, for people and for scripts.
#pragma once

#include <cstdint>
#include <string>

#include "bbp/merge/merge.h"
#include "bbp/merge/sample.h"
#include "bbp/run/audit.h"

namespace bbp::app {

struct Findings {
  std::vector<std::size_t> right;
  std::vector<std::size_t> wrong;
  std::vector<std::size_t> disputed;
  std::vector<WorkerReport> workers;
  bool stopped = false;
};

struct SpotCheck {
  double fraction = 0;  // as asked for
  std::uint64_t seed = 0;
  Collection files;
  Merged merged;
  Claims sample;
  Findings findings;

  // A range differs, or the files fail a check that needs no computing.
  [[nodiscard]] bool failed() const;
};

// What is about to be computed.
std::string describeSample(const SpotCheck& check);

// A line for each mismatch, a summary, and the verdict.
std::string auditInWords(const SpotCheck& check);

std::string auditAsJson(const SpotCheck& check, double seconds);

}  // namespace bbp::app
