// All that a checkpoint or a part holds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bbp/exact/share.h"
#include "bbp/placed_device.h"
#include "bbp/plan/parts.h"
#include "bbp/series/sum_spec.h"

namespace bbp {

// A device that has worked on the run. Its number of threads is not stored.
struct StoredDevice : PlacedDevice {
  std::uint32_t strikes = 0;  // how often a recheck found it wrong
  bool evadedTwin = false;    // one of those faults moved the sum and the twin alike
  std::string saved = {};     // when a run on it last saved, as Start::date; empty if unknown

  [[nodiscard]] bool computedWrongly() const { return strikes > 0; }
  bool operator==(const StoredDevice&) const = default;
};

// An index into RunState::devices.
using DeviceId = std::uint32_t;

// The device of a record that joins the work of several.
inline constexpr DeviceId kSeveralDevices = ~DeviceId{0};

// A finished range.
struct Record {
  Range range;
  Share share;
  DeviceId device = 0;   // or kSeveralDevices
  bool audited = false;  // all of it was computed twice, with the same result

  // Takes in the record that follows it.
  void join(const Record& next);

  bool operator==(const Record&) const = default;
};

struct StoredSum {
  SumSpec spec;                 // its arithmetic is not stored, and is always kAuto
  Range range;                  // what this file is to cover of wholeRange(spec)
  std::vector<Record> records;  // in order, within `range`, and without overlaps

  [[nodiscard]] std::vector<Range> gaps() const;  // what the records leave of `range`, in order
  [[nodiscard]] bool finished() const { return gaps().empty(); }
  [[nodiscard]] Share total() const;

  bool operator==(const StoredSum&) const = default;
};

// One start of the program that added to the file.
struct Start {
  std::string version;
  std::string date;  // in UTC, like 2026-03-14T15:09:26Z

  bool operator==(const Start&) const = default;
};

// All but the sums.
struct RunHeader {
  std::uint64_t position = 1;
  int count = 32;
  Method method = Method::kPrime;
  Formula formula = Formula::kHutton;  // of the first sum, even if the file has only the second
  bool hash = false;                   // as in the specs of its sums
  std::uint64_t drawnPrime = 0;        // likewise
  std::optional<Part> part;
  std::optional<Range> range;  // as it was asked for; never together with `part`
  bool secondPlanned = false;  // the run needs a verifying sum, which other files may hold

  std::vector<Start> starts;  // in order; format 1 did not record them
  std::vector<StoredDevice> devices;
  bool auditingAll = false;  // an audit of every range has been begun and not finished
  double seconds = 0;        // of computing, over all starts

  bool operator==(const RunHeader&) const = default;
};

struct RunState : RunHeader {
  // At least one is there. The second is the verifying sum: the other formula, a few digits back.
  std::optional<StoredSum> first;
  std::optional<StoredSum> second;

  // The records of `sum` that have to be rechecked before it counts: with `auditingAll` all that
  // have not been, and otherwise those of a device that has erred where no twin would show it.
  [[nodiscard]] std::vector<Record> owedRechecks(const StoredSum& sum) const;
  [[nodiscard]] bool auditOwed() const;

  // Every sum covers its range, and no audit is owed.
  [[nodiscard]] bool finished() const;

  bool operator==(const RunState&) const = default;
};

// The other formula, a few digits back. A shift alone would miss a term that both runs omit, and
// moving forward would shift a wrong leading digit out of sight.
SumSpec verifyingSpec(SumSpec first, int count, int guardBits = kGuardBits);

// As Start::date.
std::string dateNow();

// For messages about two runs that differ in `hash`.
inline std::string_view nameOfResult(bool hash) { return hash ? "a hash" : "digits"; }

// An upper bound on the bytes of the line of one record.
inline std::size_t recordBytes(int width) { return static_cast<std::size_t>(width) / 2 + 225; }

// The most records that a run keeps of a sum of this width, so that a file stays under 50 MB.
inline std::size_t mostRecords(int width) { return 20'000'000 / recordBytes(width); }

// The most that a file may hold, which leaves a merge room for each of 100,000 parts.
inline std::size_t mostRecordsInFile(int width) { return 64'000'000 / recordBytes(width); }

inline constexpr std::size_t kMostDevices = 1'000'000;
inline constexpr std::size_t kMostStarts = 10'000;

// Throws std::invalid_argument, naming the first rule that is broken. The writer checks this too,
// so that it never replaces a good file with one that the reader would refuse.
void checkInvariants(const RunState& state);

}  // namespace bbp
