// What the driver says of a GPU. Each value is empty or absent where the driver does not offer it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bbp::calibration {

// What a hardware return needs.
struct Board {
  std::string driver = {};
  std::string vbios = {};
  std::string serial = {};
  std::optional<double> powerLimitWatts = {};

  bool operator==(const Board&) const = default;
};

// PCIe. An idle link slows down, so `generation` and `width` are the highest during `host_link`.
struct Link {
  std::optional<unsigned> generation = {};
  std::optional<unsigned> maxGeneration = {};
  std::optional<unsigned> width = {};  // lanes
  std::optional<unsigned> maxWidth = {};

  bool operator==(const Link&) const = default;
};

using Count = std::optional<std::uint64_t>;

struct ErrorCounts {
  Count eccCorrected = {};  // since the driver was loaded
  Count eccUncorrected = {};
  Count rowsCorrected = {};  // rows of memory remapped for such errors, in the GPU's life
  Count rowsUncorrected = {};
  Count remappingPending = {};  // 0 or 1
  Count remappingFailed = {};   // 0 or 1
  Count pcieReplays = {};
  Count xidEvents = {};             // since the calibration began
  std::vector<unsigned> xids = {};  // their numbers, each once

  bool operator==(const ErrorCounts&) const = default;
};

struct CounterFacts {
  Count ErrorCounts::* count;
  std::string_view key;  // stored in files
  std::string_view description;
};

inline constexpr auto kCounters = std::to_array<CounterFacts>({
    {&ErrorCounts::eccCorrected, "ecc_corrected", "corrected ECC errors"},
    {&ErrorCounts::eccUncorrected, "ecc_uncorrected", "uncorrectable ECC errors"},
    {&ErrorCounts::rowsCorrected, "rows_corrected", "rows remapped for corrected errors"},
    {&ErrorCounts::rowsUncorrected, "rows_uncorrected", "rows remapped for uncorrectable errors"},
    {&ErrorCounts::remappingPending, "remapping_pending", "pending remappings"},
    {&ErrorCounts::remappingFailed, "remapping_failed", "failed remappings"},
    {&ErrorCounts::pcieReplays, "pcie_replays", "PCIe replays"},
    {&ErrorCounts::xidEvents, "xid_events", "Xid events"},
});

}  // namespace bbp::calibration
