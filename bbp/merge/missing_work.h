// What is still to be computed before a stored run adds up.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "bbp/merge/stored_run.h"

namespace bbp {

// The parts from `first` to `last` of `count`.
struct PartSpan {
  std::uint32_t first = 1;
  std::uint32_t last = 1;
  std::uint32_t count = 1;

  bool operator==(const PartSpan&) const = default;
};

struct MissingWork {
  std::vector<std::size_t> filesToResume;
  std::vector<Range> gaps;       // that remain when those are finished
  std::optional<Range> overlap;  // the first part of a gap that a piece covers but cannot supply
};

MissingWork missingWorkOf(const SumInFiles& sum);

// Those that have to be run again, in order.
std::vector<std::size_t> unfinishedFiles(const StoredRun& run);

// The sizes of the job arrays that the files belong to, largest first.
std::vector<std::uint32_t> partCountsOf(const StoredRun& run);

// The parts of one of those arrays that make up exactly `gap`.
std::optional<PartSpan> partsFilling(const SumSpec& spec, Range gap,
                                     std::span<const std::uint32_t> partCounts);

}  // namespace bbp
