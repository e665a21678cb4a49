// A series of runs in one job: one after another on the same devices, each with a checkpoint of its
// own, under one time limit.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "bbp/run/request.h"

namespace bbp {

// Both take in the previous file.
bool isStored(const std::optional<std::string>& checkpoint);
void removeStored(const std::string& checkpoint);

struct Computed {
  Request request;
  Result result;
  double sumSeconds = 0;               // what its first sum took, over all starts
  std::optional<bool> confirmed = {};  // by the other formula

  // One of our own checks failed, so our digits prove nothing.
  [[nodiscard]] bool inDoubt() const;
  [[nodiscard]] bool isSound() const { return result.digits && !inDoubt(); }

  // Needs digits.
  [[nodiscard]] std::string digitsAt(std::uint64_t position, std::size_t count) const;
};

class RunSeries {
 public:
  using Run = std::function<Result(const Request&)>;

  // `common` gives the time limit, the stop token and the checkpoint as the user named it.
  RunSeries(Request common, Run run) : common_(std::move(common)), run_(std::move(run)) {}

  Computed compute(const Request& request);

  // Computes the verifying sum, unless it is known. If that is stopped, `confirmed` stays empty.
  void confirm(Computed& computed);

  [[nodiscard]] const Request& common() const { return common_; }
  [[nodiscard]] bool stopped() const { return stopped_; }
  void markStopped() { stopped_ = true; }

  // For work beside these runs that counts towards the time limit.
  void addSeconds(double seconds) { seconds_ += seconds; }

 private:
  Result run(Request request);
  [[nodiscard]] bool mayRepeat(double seconds) const;

  Request common_;
  Run run_;
  double seconds_ = 0;         // of all runs so far
  double unsavedSeconds_ = 0;  // of those that left no checkpoint
  bool stopped_ = false;
};

// Its checkpoint is named after the run, so that it does not depend on which others there are.
Request requestInSeries(Request common, std::uint64_t position, std::uint64_t count, bool hash);

}  // namespace bbp
