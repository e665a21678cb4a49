#include "bbp/verify/verdict.h"

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "bbp/verify/run_values.h"

namespace bbp::verify {

Verdict Verdict::unfinished(Plan plan) {
  Verdict verdict{std::move(plan)};
  verdict.rows.resize(verdict.plan.rows.size());
  verdict.hashes.resize(verdict.plan.hashes.size());
  return verdict;
}

void Verdict::refuse(const std::string& cause) {
  if (!error) error = std::make_exception_ptr(std::runtime_error(nameOf(plan) + ": " + cause));
}

Status Verdict::status() const {
  Status worst = error ? Status::kUnfinished : Status::kMatch;
  for (const RowVerdict& row : rows) worst = std::max(worst, row.status);
  for (const HashVerdict& hash : hashes) worst = std::max(worst, hash.status);
  return worst;
}

Coverage Verdict::coverage() const {
  const int base = plan.radix();
  std::uint64_t hashed = 0;
  for (const HashedDigits& hash : plan.hashes) {
    if (hash.radix == base) hashed = std::max(hashed, hash.count());
  }
  if (plan.holdsDigits() && hashed > 0) return {hashed, hashed == plan.span.count()};
  Coverage coverage{hashed};
  std::uint64_t reached = hashed + 1;
  for (const Row& row : plan.rows) {
    if (row.radix != base) continue;
    const std::uint64_t end = std::max(reached, row.position + row.digits.size());
    coverage.digits += end - std::max(reached, row.position);
    reached = end;
  }
  if (plan.holdsDigits()) {
    coverage.all = coverage.digits == plan.span.count();
  } else if (plan.parsed.kind == formats::Kind::kValidationFile) {
    coverage.all = hashed > 0 && plan.skipped == 0 && !plan.hashesSkipped;
  } else {
    coverage.all = plan.skipped == 0 && !plan.quickLook && !plan.hashesSkipped;
  }
  return coverage;
}

std::optional<Difference> Verdict::firstDifference() const {
  // Of a file of digits, the last may differ without holding the first wrong one.
  if (location) return location->difference;
  std::optional<Difference> first;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].status != Status::kDiffers) continue;
    const Row& row = plan.rows[i];
    const Mismatch& mismatch = rows[i].mismatch.value();
    if (!first || (row.radix == first->radix && mismatch.position < first->mismatch.position)) {
      first = {mismatch, row.position, row.digits, rows[i].computed.value(), row.radix};
    }
  }
  return first;
}

int Verdict::radix() const {
  const std::optional<Difference> difference = firstDifference();
  return difference ? difference->radix : plan.radix();
}

std::optional<std::size_t> Verdict::mainHash() const {
  const auto weight = [this](std::size_t i) {
    return std::tuple(hashes[i].status, plan.hashes[i].radix, plan.hashes[i].last);
  };
  std::optional<std::size_t> main;
  for (std::size_t i = 0; i < hashes.size(); ++i) {
    if (!main || weight(i) > weight(*main)) main = i;
  }
  return main;
}

std::optional<std::uint64_t> Verdict::hexHash() const {
  const std::optional<std::size_t> main = mainHash();
  if (!main || plan.hashes[*main].radix != 16) return std::nullopt;
  const HashVerdict& hash = hashes[*main];
  if (hash.status != Status::kMatch && hash.status != Status::kDiffers) return std::nullopt;
  return hashUpTo(runs[hash.run.value()], plan.hashes[*main].last);
}

}  // namespace bbp::verify
