// What the caller of a check chooses and provides, and how it hears of the work.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "bbp/backend.h"
#include "bbp/devices/placement.h"
#include "bbp/observer.h"
#include "bbp/run/request.h"
#include "bbp/verify/formats/read_options.h"

namespace bbp::verify {

struct Options {
  // What all runs share: method, formula, arithmetic, verify, audit, checkpoint and time limit.
  Request common = {};
  // Only `count` (a quick look), `columns`, `from` and `upTo` (in the file's own base) are taken.
  formats::ReadOptions reading = {};
  bool locate = false;              // find the first wrong digit, however long that takes
  std::optional<int> threads = {};  // for the host's part of a decimal check; otherwise all cores
  // The GPUs that Devices will be chosen from. Reading asks, to learn how many decimal digits fit.
  BackendChoice backend = BackendChoice::kCpu;
  std::optional<std::vector<int>> gpus = {};
};

struct Devices {
  std::function<Result(const Request&)> run;  // one run after another; Request::stop is set
  std::vector<DeviceInfo> local = {};         // those of this process. A GPU also does the squares
};

// Of work on the host: reading a file, or the arithmetic on decimal digits.
struct HostProgress {
  double seconds = 0;
  std::uint64_t digitsRead = 0;         // 0 if it is not reading
  std::optional<double> fraction = {};  // unless the length is unknown
};

struct Verdict;

// The part of a verdict that has just become certain.
struct Finding {
  enum class Kind : std::uint8_t {
    kBegun,     // nothing yet: the check of this file begins
    kRow,       // Verdict::rows[index]
    kHash,      // Verdict::hashes[index]
    kLocation,  // Verdict::location
    kEnded      // all of it, or all that a stop or a failure left
  };
  Kind kind = Kind::kEnded;
  std::size_t index = 0;
};

// Called on the caller's thread. Any of them may be left empty.
struct Listener {
  Observer observer = {};  // for notes and warnings. The progress of a run is up to Devices::run
  std::function<void(const HostProgress&)> progress = {};
  std::function<void(const Verdict&, Finding)> found = {};
};

}  // namespace bbp::verify
