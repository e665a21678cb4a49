// A long window of digits, or the digits at many positions, as a series of runs in one job.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bbp/checkpoint/window_log.h"
#include "bbp/run/request.h"
#include "bbp/run/transport.h"

namespace bbp {

struct WindowsRequest {
  // With no position and no extent. Its count stands in if neither `windows` nor a checkpoint has
  // one.
  Request common;
  Windows
      windows;  // a checkpoint supplies the positions if there are none, and the count if it is 0
};

struct WindowsResult {
  WindowsHeader header;
  bool logged = false;     // it has a checkpoint, which takes the nearest positions first
  std::uint64_t good = 0;  // digits, in that order or else that of the output
  std::uint64_t runs = 0;  // of this start
  double seconds = 0;      // likewise

  // Why it ended early, if it did.
  bool stopped = false;
  std::optional<std::string> failedCheck;
  std::exception_ptr error;

  [[nodiscard]] bool complete() const { return !stopped && !failedCheck && !error; }

  // "the first 6,000 digits are good, up to position 1005999"
  [[nodiscard]] std::string describeGood() const;
};

// Gets all digits in order, in pieces that end with their window or before. `offset` is how many
// came before. With a checkpoint it gets none until all are there, so that however often the job is
// stopped, it gives each digit once.
using DigitSink =
    std::function<void(const WindowsHeader&, std::uint64_t offset, std::string_view digits)>;

// The last position from which `count` digits may be asked for.
std::uint64_t lastStartOf(std::uint64_t count);

// Throws std::invalid_argument if a run could not be computed.
void checkWindows(const WindowsRequest& request);

// Throws for a bad request or checkpoint, before any computing. A later failure is in the result.
// It counts units in `workers`, and retires those that fail.
WindowsResult computeWindows(const WindowsRequest& request, Transport& transport,
                             std::vector<WorkerReport>& workers, const Observer& observer,
                             const DigitSink& sink);

}  // namespace bbp
