#include "bbp/run/completion.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "bbp/checkpoint/certify.h"
#include "bbp/checkpoint/sample.h"

namespace bbp {
namespace {

bool covers(const std::map<std::uint64_t, std::uint64_t>& ranges, Range range) {
  for (auto after = ranges.upper_bound(range.low); !range.empty();
       after = ranges.upper_bound(range.low)) {
    if (after == ranges.begin() || std::prev(after)->second <= range.low) return false;
    range.low = std::prev(after)->second;
  }
  return true;
}

}  // namespace

Completion::Completion(Ledger& ledger, const RunState& run, Coordinator& coordinator,
                       CompletionPolicy policy, Heartbeat goOn)
    : ledger_(&ledger),
      run_(&run),
      coordinator_(&coordinator),
      policy_(std::move(policy)),
      goOn_(std::move(goOn)) {}

Ending Completion::finish() {
  carryOut({ledger_->whole(), ledger_->gaps(), policy_.ofNewWork}, policy_.ofNewWork >= 1);
  recheck(sample());
  // Each verdict may leave more owed.
  while (ending_ == Ending::kDone) {
    if (const std::vector<Record> owed = run_->owedRechecks(ledger_->stored()); !owed.empty()) {
      recheck(owed);
    } else if (passes(ledger_->total())) {
      break;
    } else if (!repairStep()) {
      ending_ = Ending::kUnrepaired;
    }
  }
  return ending_;
}

void Completion::carryOut(WorkList work, bool marks, const std::function<bool()>& enough) {
  if (ending_ != Ending::kDone) return;
  work.seed = policy_.seed++;
  for (const Recheck& recheck : work.rechecks) ledger_->hold(recheck.original().range.low);
  const auto goOn = [this](bool inDoubt) {
    if (!goOn_(inDoubt) && ending_ == Ending::kDone) ending_ = Ending::kStopped;
    return ending_ == Ending::kDone;
  };
  const auto goOnAfter = [&](const Verdict& verdict) {
    apply(verdict, marks);
    return ending_ == Ending::kDone && !(enough && !verdict.isBorneOut() && enough());
  };
  const auto take = [this](const NewRecord& made) { ledger_->add(made.record, made.rechecked); };
  // A computation that makes the twin agree needs no other to bear it out.
  const auto makesTwinAgree = [this](const Recheck& recheck) {
    Share total = ledger_->total();
    return ledger_->full() && total.twin && !passes(total) &&
           passes((total += -recheck.original().share) += recheck.latest().share);
  };
  coordinator_->carryOut(work, {goOn, goOnAfter, take, makesTwinAgree});
  ledger_->releaseAll();
  ledger_->recount();
}

void Completion::recheck(const std::vector<Record>& records) {
  WorkList work{ledger_->whole()};
  for (const Record& record : records) work.rechecks.emplace_back(record);
  carryOut(std::move(work), /*marks=*/true);
}

void Completion::apply(const Verdict& verdict, bool marks) {
  const Range range = verdict.original.range;
  const std::string name = fmt::format("{}:{}", range.low, range.high);
  if (searching_ != nullptr) {
    // The record may have joined some that were tried before.
    searching_->erase(searching_->lower_bound(range.low), searching_->lower_bound(range.high));
    (*searching_)[range.low] = range.high;
  }
  if (!verdict.right) {
    ledger_->remove(range.low);
    ending_ = Ending::kDisputed;
    return coordinator_->warn(
        verdict.original.device,
        fmt::format("the computations of its range {} cannot be reconciled", name));
  }
  Record right = *verdict.right;
  // An audit's short units stay unmarked, so that they can join their neighbours.
  if (verdict.isBorneOut() && !marks) right.audited = false;
  ledger_->replace(right);
  const bool atCulprit = culprit_ && range.contains(culprit_->number);
  for (const Record& wrong : verdict.wrong) {
    coordinator_->warn(wrong.device,
                       fmt::format("its result for {} was wrong{}, and is repaired", name,
                                   atCulprit ? " at " + culprit_->describe() : ""));
  }
}

std::vector<Record> Completion::sample() const {
  if (policy_.ofStoredWork <= 0) return {};
  Sample<Record> sample(policy_.ofStoredWork * ledger_->cost() - ledger_->auditedCost(),
                        policy_.seed);
  for (const Record& record : ledger_->records()) {
    if (!record.audited) sample.offer(ledger_->model().cost(record.range), [&] { return record; });
  }
  return sample.take();
}

bool Completion::passes(const Share& total) const {
  const auto& [spec, range] = ledger_->whole();
  if (range == wholeRange(spec)) return selfCheckOf(WholeSum{spec, total}) != false;
  return !policy_.twinOffset || total.twinMinusSum().value().agreesWith(*policy_.twinOffset);
}

Diagnosis Completion::diagnose() const {
  std::optional<Share> difference = ledger_->total().twinMinusSum();
  if (difference && policy_.twinOffset) *difference += -*policy_.twinOffset;
  return {ledger_->whole().spec, difference};
}

// Rechecks suspects until the sum passes, or its difference points somewhere. The culprit's record
// goes alone, and a second time in the other arithmetic, since a device may repeat its fault. No
// record comes twice in one arithmetic, so the search ends: false if there is none left.
bool Completion::repairStep() {
  const Diagnosis diagnosis = diagnose();
  std::vector<std::pair<Suspicion, Record>> suspects;
  for (const Record& record : ledger_->records()) {
    const Suspicion suspicion = diagnosis.suspicionOf(record, coordinator_->trusts(record.device));
    if (!covers(tried_[suspicion.place == 0 ? 1 : 0], record.range)) {
      suspects.emplace_back(suspicion, record);
    }
  }
  if (suspects.empty()) return false;
  std::ranges::stable_sort(suspects, {}, &std::pair<Suspicion, Record>::first);

  const Record likeliest = suspects.front().second;
  const bool alone = suspects.front().first.place == 0;
  const bool otherArithmetic = alone && covers(tried_[0], likeliest.range);
  culprit_ = diagnosis.culprit();
  if (alone) {
    suspects.resize(1);
    coordinator_->warn(
        likeliest.device,
        fmt::format("the sum differs from its twin, and the difference points to {} in "
                    "its range {}:{}, which is computed again",
                    culprit_.value().describe(), likeliest.range.low, likeliest.range.high));
  } else {
    coordinator_->warn(
        "the sum fails its self-check, so ranges are computed again until it passes");
  }
  WorkList work{ledger_->whole()};
  for (const auto& suspect : suspects)
    work.rechecks.emplace_back(suspect.second, 0, otherArithmetic);
  searching_ = &tried_[otherArithmetic ? 1 : 0];
  carryOut(std::move(work), /*marks=*/true,
           [this] { return passes(ledger_->total()) || diagnose().culprit(); });
  searching_ = nullptr;
  return true;
}

}  // namespace bbp
