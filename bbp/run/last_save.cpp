#include "bbp/run/last_save.h"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <thread>

#include "bbp/checkpoint/format.h"
#include "bbp/util/error.h"
#include "bbp/util/text.h"

namespace bbp {
namespace {

// Short, since a signal must end the run within half a second.
constexpr Seconds kPause{0.2};

void joinRecords(std::optional<StoredSum>& sum) {
  if (!sum) return;
  std::vector<Record> joined;
  for (const Record& record : sum->records) {
    if (!joined.empty() && joined.back().range.high == record.range.low) {
      joined.back().join(record);
    } else {
      joined.push_back(record);
    }
  }
  sum->records = joined;
}

}  // namespace

std::optional<std::string> keepTrying(const std::function<void()>& save, Seconds limit,
                                      const std::stop_token& stop,
                                      const std::function<void(const std::string&)>& warn) {
  const Stopwatch waited;
  for (bool isFirst = true;; isFirst = false) {
    try {
      save();
      return std::nullopt;
    } catch (const std::exception& error) {
      if (stop.stop_requested() || waited.seconds() >= limit.count()) {
        return std::string(causeOf(error));
      }
      if (isFirst) {
        warn(fmt::format("{}; the run has ended, so saving its work is tried for {:g} s",
                         causeOf(error), limit.count()));
      }
    }
    std::this_thread::sleep_for(kPause);
  }
}

std::string describeUnsaved(const std::string& failure, RunState state) {
  joinRecords(state.first);
  joinRecords(state.second);
  const std::string text = formatState(state);
  return fmt::format("{}; to keep the work, copy these lines into that file:\n{}", failure,
                     trimmed(text));
}

}  // namespace bbp
