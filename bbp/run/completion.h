// Takes a ledger from any state to a sum that can be trusted. It only chooses what to compute and
// to recheck: the gaps, the records that are owed, an audit's sample, and a repair's suspects.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "bbp/checkpoint/diagnosis.h"
#include "bbp/run/coordinator.h"
#include "bbp/schedule/ledger.h"

namespace bbp {

// kUnrepaired: the ledger is full, but fails the self-check although every record was rechecked.
enum class Ending : std::uint8_t { kDone, kStopped, kDisputed, kUnrepaired };

struct CompletionPolicy {
  double ofNewWork = 0;     // the share to audit; 1 for all of it
  double ofStoredWork = 0;  // likewise, counting earlier audits
  std::uint64_t seed = 0;

  // For a part of a sum: what its twinMinusSum() has to be, if that is known.
  std::optional<Share> twinOffset = {};
};

class Completion {
 public:
  // As WorkListener::goOn.
  using Heartbeat = std::function<bool(bool inDoubt)>;

  // `run` says what is owed, and holds the coordinator's devices. All three must outlive this.
  Completion(Ledger& ledger, const RunState& run, Coordinator& coordinator, CompletionPolicy policy,
             Heartbeat goOn);

  Ending finish();

 private:
  // `marks`: records that pass are marked as audited. Once `enough` says so, the rest is dropped.
  void carryOut(WorkList work, bool marks, const std::function<bool()>& enough = {});
  void recheck(const std::vector<Record>& records);
  void apply(const Verdict& verdict, bool marks);
  [[nodiscard]] std::vector<Record> sample() const;

  [[nodiscard]] bool passes(const Share& total) const;
  [[nodiscard]] Diagnosis diagnose() const;
  bool repairStep();

  Ledger* ledger_;
  const RunState* run_;
  Coordinator* coordinator_;
  CompletionPolicy policy_;
  Heartbeat goOn_;
  Ending ending_ = Ending::kDone;
  std::optional<Culprit> culprit_;  // that the repair is looking for

  // What the repair has rechecked, from low to high: in each device's usual arithmetic, and not.
  std::array<std::map<std::uint64_t, std::uint64_t>, 2> tried_;
  std::map<std::uint64_t, std::uint64_t>* searching_ = nullptr;  // one of those, during a step
};

}  // namespace bbp
