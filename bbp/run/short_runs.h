// Runs that are too short to share among devices. Each sum goes whole to one device, so many run
// side by side. This settles only runs that pass every check, and leaves any other to
// runOnWorkers().
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "bbp/run/request.h"
#include "bbp/run/transport.h"

namespace bbp {

class ShortRuns {
 public:
  // The arguments must outlive it. It counts units in `workers`, and retires those that fail.
  ShortRuns(Transport& transport, std::vector<WorkerReport>& workers, const Observer& observer);
  ShortRuns(const ShortRuns&) = delete;
  ShortRuns& operator=(const ShortRuns&) = delete;
  ~ShortRuns();

  // Whether more runs would help to keep the devices busy.
  [[nodiscard]] bool hasRoom() const;
  void add(const Request& request);

  // The result of the earliest run, which must be `request`. Nothing if `goOn` says to stop, or the
  // run is not settled. Then all others are dropped too, and the transport is free.
  std::optional<Result> take(const Request& request, const std::function<bool()>& goOn);

  // Drops all runs, and what devices repeat of earlier ones. The transport is then free.
  void clear();

 private:
  struct Sum {
    Task task;
    int holders = 0;
    std::optional<Answer> answer = {};
  };
  struct Held {
    std::uint64_t number;  // of the sum, counted over all that were added
    Task task;
  };

  std::optional<Answer> awaitSum(const std::function<bool()>& goOn);
  void dispatch();
  void give(WorkerId worker, std::uint64_t number);
  void accept(Answer answer);
  void retire(const WorkerFailure& failure);
  void strike(const Answer& answer);
  [[nodiscard]] std::size_t working() const;

  Transport* transport_;
  std::vector<WorkerReport>* workers_;
  const Observer* observer_;
  std::deque<Sum> sums_;
  std::uint64_t first_ = 0;  // the number of sums_.front()
  std::uint64_t given_ = 0;  // of the first that no worker has had
  std::vector<std::vector<Held>> held_;
  std::vector<std::uint32_t> strikes_;
};

}  // namespace bbp
