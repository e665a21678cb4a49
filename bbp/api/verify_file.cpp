#include "bbp/api/verify_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "bbp/api/compute.h"
#include "bbp/api/floating_point.h"
#include "bbp/run/run.h"
#include "bbp/util/text.h"
#include "bbp/util/time.h"
#include "bbp/verify/verify.h"

namespace bbp::api {
namespace {

using verify::Status;

// A run owns its back ends, and a check makes many runs.
class SharedBackend final : public Backend {
 public:
  explicit SharedBackend(std::shared_ptr<Backend> backend) : backend_(std::move(backend)) {}

  [[nodiscard]] DeviceInfo info() const override { return backend_->info(); }

  std::optional<Share> compute(const SumSpec& spec, Range range,
                               const std::stop_token& stop) override {
    return backend_->compute(spec, range, stop);
  }

 private:
  std::shared_ptr<Backend> backend_;
};

// A device that a run retires is dropped from `open`.
Result runOnOpenDevices(const Request& request, std::vector<std::shared_ptr<Backend>>& open,
                        const Observer& observer) {
  std::vector<std::unique_ptr<Backend>> backends;
  backends.reserve(open.size());
  for (const auto& backend : open) backends.push_back(std::make_unique<SharedBackend>(backend));
  Result result = runLocally(request, std::move(backends), observer);
  for (std::size_t i = 0; i < open.size(); ++i) {
    if (result.workers.at(i).retired) open[i] = nullptr;
  }
  std::erase(open, nullptr);
  return result;
}

// Passes news to the caller, with the progress of all runs and of the host as one fraction.
class Callbacks {
 public:
  explicit Callbacks(const bbppi::VerifyOptions& options) : options_(options) {}

  // A run takes time in proportion to its position. Decimal arithmetic counts as much as the runs.
  void expect(const std::vector<verify::Verdict>& verdicts) {
    for (const verify::Verdict& verdict : verdicts) {
      for (const auto& run : verdict.plan.runs) work_ += static_cast<double>(run.request.position);
      if (verdict.plan.parsed.decimal) hostWeight_ = 0.5;
    }
  }

  void showRun(const Request& request, const Progress& progress) {
    show(progress.fractionDone * static_cast<double>(request.position));
  }
  void endRun(const Request& request) { workDone_ += static_cast<double>(request.position); }

  void showHost(const verify::HostProgress& progress) {
    if (progress.digitsRead == 0) hostDone_ = progress.fraction.value_or(hostDone_);
    show(0);
  }

  void warn(const std::string& text) {
    call(options_.onWarning, warnings_.emplace_back(printable(text)));
  }

  // The checker takes an exception in a run for a failure of that file alone, and goes on.
  void rethrow() const {
    if (thrown_) std::rethrow_exception(thrown_);
  }

  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void show(double workOfRun) {
    constexpr double kIntervalSeconds = 0.1;
    const double seconds = clock_.seconds();
    if (seconds < shownAt_ + kIntervalSeconds) return;
    shownAt_ = seconds;
    const double ofRuns = work_ > 0 ? std::min(1.0, (workDone_ + workOfRun) / work_) : 0;
    fraction_ = std::max(fraction_, (1 - hostWeight_) * ofRuns + hostWeight_ * hostDone_);
    bbppi::Progress progress{fraction_, seconds};
    if (fraction_ > 0 && fraction_ < 1) progress.secondsLeft = seconds * (1 / fraction_ - 1);
    call(options_.onProgress, progress);
  }

  void call(const auto& callback, const auto& news) {
    rethrow();
    try {
      if (callback) callback(news);
    } catch (...) {
      thrown_ = std::current_exception();
      throw;
    }
  }

  const bbppi::VerifyOptions& options_;
  Stopwatch clock_;
  double shownAt_ = 0;
  double work_ = 0;
  double workDone_ = 0;
  double hostWeight_ = 0;
  double hostDone_ = 0;
  double fraction_ = 0;
  std::vector<std::string> warnings_;
  std::exception_ptr thrown_;
};

bbppi::Options optionsOfRuns(const bbppi::VerifyOptions& options) {
  return {.backend = options.backend,
          .gpus = options.gpus,
          .threads = options.threads,
          .checkpoint = options.checkpoint,
          .checkpointSeconds = options.checkpointSeconds,
          .stop = options.stop};
}

verify::Options optionsOfCheck(const bbppi::VerifyOptions& options, const DeviceRequest& wanted) {
  for (const auto& position : {options.upTo, options.from}) {
    if (position && (*position < 1 || *position > kMaxPosition)) {
      throw std::invalid_argument("upTo and from go from 1 to 1e18");
    }
  }
  return {.common = requestFor(1, optionsOfRuns(options)),
          .reading = {.from = options.from, .upTo = options.upTo},
          .locate = options.locate,
          .threads = options.threads,
          .backend = wanted.backend,
          .gpus = wanted.gpus};
}

void addDifference(const verify::Verdict& verdict, bbppi::Verdict& result) {
  if (verdict.location) result.rightUpTo = verdict.location->low - 1;
  if (const std::optional<verify::Difference> difference = verdict.firstDifference()) {
    const std::size_t before = difference->mismatch.position - difference->position;
    result.firstWrong = difference->mismatch.position;
    result.claimed = difference->claimed.substr(before);
    result.computed = difference->computed.substr(before);
    result.summary = fmt::format("wrong at position {}: it has {} where pi has {}",
                                 *result.firstWrong, result.claimed, result.computed);
    if (const std::string advice = difference->mismatch.advice(); !advice.empty()) {
      result.summary += "; " + advice;
    }
  } else if (verdict.location) {
    result.summary = fmt::format("wrong at some position from {} to {}", verdict.location->low,
                                 verdict.location->high);
  } else {
    result.summary =
        "wrong in " + describeHashed(verdict.plan.hashes.at(verdict.mainHash().value()));
  }
}

bbppi::Verdict publicVerdict(const verify::Verdict& verdict) {
  const verify::Plan& plan = verdict.plan;
  bbppi::Verdict result{.matches = verdict.status() == Status::kMatch,
                        .file = plan.file,
                        .radix = verdict.radix(),
                        .rounded = verdict.rounded,
                        .modulus = plan.modulus};
  if (result.matches) {
    const verify::Coverage coverage = verdict.coverage();
    result.digits = coverage.digits;
    result.all = coverage.all;
    if (plan.holdsDigits() && !plan.hashes.empty()) result.rightUpTo = plan.hashes.front().last;
    result.summary =
        fmt::format("{}{} {} digits match{}", coverage.all ? "all " : "", coverage.digits,
                    result.radix == 10 ? "decimal" : "hex", result.rounded ? ", rounded" : "");
  } else {
    addDifference(verdict, result);
  }
  result.summary = fmt::format("{}: {}", nameOf(plan), result.summary);
  return result;
}

void rethrowErrors(const std::vector<verify::Verdict>& verdicts) {
  for (const verify::Verdict& verdict : verdicts) {
    if (verdict.error) std::rethrow_exception(verdict.error);
  }
}

// A wrong digit stands, whatever became of the rest of the check.
const verify::Verdict& decisiveVerdict(const std::vector<verify::Verdict>& verdicts,
                                       bool finished) {
  const verify::Verdict& worst = *std::ranges::max_element(verdicts, {}, &verify::Verdict::status);
  if (worst.status() == Status::kInDoubt) {
    throw bbppi::CheckFailed("bbppi's own checks disagree, so it cannot judge the file");
  }
  if (!finished) throw bbppi::Cancelled("the check was cancelled");
  if (worst.status() == Status::kDiffers) return worst;
  rethrowErrors(verdicts);
  if (worst.status() != Status::kMatch) throw std::runtime_error("the check did not finish");
  return worst;
}

}  // namespace

bbppi::Verdict verifyOn(const DeviceFactory& factory, const std::filesystem::path& file,
                        const bbppi::VerifyOptions& options) {
  const DefaultFloatingPoint floatingPoint;
  const DeviceRequest wanted = devicesFor(optionsOfRuns(options));
  const verify::Options checking = optionsOfCheck(options, wanted);
  std::vector<std::string> files{file.string()};
  if (!options.validationFile.empty()) files.push_back(options.validationFile.string());

  Callbacks callbacks(options);
  verify::Listener listener;
  listener.observer.warning = [&](const std::string& text) { callbacks.warn(text); };
  listener.progress = [&](const verify::HostProgress& progress) { callbacks.showHost(progress); };
  std::vector<verify::Verdict> verdicts =
      verify::readFiles(files, checking, listener, options.stop);
  callbacks.rethrow();
  if (options.stop.stop_requested()) throw bbppi::Cancelled("the check was cancelled");
  rethrowErrors(verdicts);
  callbacks.expect(verdicts);

  std::vector<std::shared_ptr<Backend>> open;
  verify::Devices devices;
  for (auto& backend : openLocalDevices(factory, wanted, /*launched=*/false, listener.observer)) {
    devices.local.push_back(backend->info());
    open.push_back(std::move(backend));
  }
  devices.run = [&](const Request& request) {
    callbacks.rethrow();
    Observer observer = listener.observer;
    observer.progress = [&](const Progress& progress) { callbacks.showRun(request, progress); };
    Result result = runOnOpenDevices(request, open, observer);
    callbacks.endRun(request);
    return result;
  };
  const bool finished = verify::checkFiles(verdicts, checking, devices, listener, options.stop);
  callbacks.rethrow();

  bbppi::Verdict result = publicVerdict(decisiveVerdict(verdicts, finished));
  for (const verify::Verdict& verdict : verdicts) {
    if (!verdict.plan.decimalClaimsLeft) continue;
    callbacks.warn(nameOf(verdict.plan) +
                   ": not all of its decimal claims were checked: that needs all decimal digits");
  }
  result.warnings = callbacks.warnings();
  return result;
}

}  // namespace bbp::api
