// What `bbppi audit` covered and found, for people and for scripts.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bbp/merge/stored_run.h"
#include "bbp/run/audit.h"

namespace bbp::app {

struct Audit {
  double fraction = 0;  // as asked for
  std::uint64_t seed = 0;
  std::optional<std::string> host;
  StoredRun run;
  std::uint64_t candidates = 0;  // the records to choose from
  std::vector<ChosenRecord> chosen;
  AuditResult result;

  // A range differs, or the files fail a check that needs no computing.
  [[nodiscard]] bool failed() const;
};

// What is about to be computed.
std::string describeSample(const Audit& audit);

// A line for each mismatch, a summary, and the verdict.
std::string auditInWords(const Audit& audit);

std::string auditAsJson(const Audit& audit, double seconds);

}  // namespace bbp::app
