// The input and the result of a run, and the sums that a request calls for.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "bbp/backend.h"
#include "bbp/exact/share.h"
#include "bbp/observer.h"
#include "bbp/placed_device.h"
#include "bbp/plan/parts.h"
#include "bbp/schedule/protocol.h"
#include "bbp/series/sum_spec.h"

namespace bbp {

inline constexpr double kDefaultAudit = 0.01;

using HintFinder = std::function<std::optional<DeviceHint>(const DeviceInfo&)>;

struct Request {
  std::uint64_t position = 1;
  int count = 32;
  std::optional<Method> method;    // by prime unless given
  std::optional<Formula> formula;  // the faster for the method unless given
  Arithmetic arithmetic = Arithmetic::kAuto;
  std::optional<Range> range;  // only this share, and no digits
  bool verify = false;
  int guardBits = kGuardBits;

  bool countGiven = true;    // if not, a checkpoint's count overrides `count`
  std::optional<Part> part;  // only this share, and no digits; not with `range`
  bool second = false;       // only the verifying sum, and no digits
  // The share of the work to compute again, kDefaultAudit unless given; 1 repeats it all. If it is
  // given, it also applies to a checkpoint that is already finished.
  std::optional<double> audit;
  std::optional<std::string> checkpoint;
  double checkpointSeconds = 60;
  std::optional<double> timeLimitSeconds;  // from the start of computing
  std::stop_token stop;                    // ends the run early, as the time limit does
  HintFinder hintFor = {};                 // asked once for each device, if it is set

  // What twin - sum has to be for this part or range, which cannot tell by itself: a merge reads it
  // from the other files. The share is repaired until it is so.
  std::optional<Share> repair = {};

  bool hash = false;  // also hash all digits before `position`, as in SumSpec

  // As in SumSpec. If it is 0, a checkpoint's is taken. One with another prime, or none, is
  // refused.
  std::uint64_t drawnPrime = 0;

  bool everySum = false;        // also finish a checkpoint's second sum, if it has one
  double lastSaveSeconds = 60;  // how long to keep trying the last save

  [[nodiscard]] bool wantsDigits() const { return !range && !part && !second; }
};

struct WorkerReport : PlacedDevice {
  std::uint64_t units = 0;
  bool retired = false;  // it failed, or computed wrongly
};

struct Result {
  SumSpec spec;  // as it was last run: a sum too narrow to certify is repeated wider
  Share share;
  bool complete = false;                   // the share is the whole sum
  std::optional<std::string> digits;       // present if complete, unless `selfCheck` is false
  std::optional<std::uint64_t> hash;       // if asked for, complete, and no check failed
  std::optional<std::uint64_t> drawnHash;  // with `hash`: the same modulo spec.drawnPrime, if any
  std::optional<bool> verified;
  std::optional<bool> selfCheck;  // as in Certificate; also false if Request::repair failed
  Range range;                    // that `share` is to cover
  bool stopped = false;           // early, so `complete` is false and there are no digits
  bool disputed = false;  // an audit disagreed and could not be settled: there are no digits
  std::uint64_t rangesAudited = 0;
  std::uint64_t rangesRepaired = 0;  // found wrong by an audit or a repair, and computed again
  int ranks = 1;
  double computeSeconds = 0;
  std::vector<WorkerReport> workers;
  // If work that gives no digits could not be saved: an error message that holds its checkpoint.
  std::optional<std::string> unsaved;

  // Which of its own checks failed, if any did.
  [[nodiscard]] std::optional<std::string> failedCheck() const;
};

// One of kDrawnPrimes, each with the same chance.
std::uint64_t drawPrime();

// Throws std::invalid_argument if the request, or its verifying run, could not be computed.
void checkRequest(const Request& request);

// The sum that gives the digits, or the share of request.range or request.part.
Task firstSum(const Request& request);

// The next attempt after `narrow` failed to certify the digits, unless it had the greatest width.
std::optional<Task> widerSum(const Request& request, const SumSpec& narrow);

// The same for verifyingSpec().
Task verifyingSum(const Request& request);

}  // namespace bbp
