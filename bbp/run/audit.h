// Rechecks stored records for `bbppi audit`. It stores nothing.
#pragma once

#include <cstdint>
#include <span>
#include <stop_token>
#include <vector>

#include "bbp/checkpoint/state.h"
#include "bbp/run/request.h"
#include "bbp/run/transport.h"

namespace bbp {

// Its device is ignored. Records may overlap, and be of different sums.
struct RecordOfSum {
  SumSpec spec;  // with the arithmetic to recheck it in
  Record record;
};

struct AuditResult {
  enum class Finding : std::uint8_t {
    kNotReached,
    kRight,
    kWrong,     // our own computations agree, but not with the record
    kDisputed,  // they agree neither with it nor with each other, which ends the audit
  };

  std::vector<Finding> findings;  // one for each record
  std::vector<WorkerReport> workers;
  bool stopped = false;
};

// Throws as runOnWorkers does.
AuditResult auditOnWorkers(std::span<const RecordOfSum> records, const std::stop_token& stop,
                           Transport& transport, std::vector<WorkerReport> workers,
                           const Observer& observer);

}  // namespace bbp
