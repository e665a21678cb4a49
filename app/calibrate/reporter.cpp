#include "app/calibrate/reporter.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <span>
#include <stdexcept>
#include <utility>

#include "app/calibrate/data/file.h"
#include "app/calibrate/measure/compare.h"
#include "app/calibrate/report/reports.h"
#include "app/cli/command.h"
#include "app/cli/format.h"
#include "app/cli/output.h"
#include "bbp/checkpoint/state.h"
#include "bbp/util/text.h"

namespace bbp::app {
namespace {

using calibration::Calibration;

constexpr FileKind kJsonKind{"a calibration", R"("kind":"calibration")"};
constexpr FileKind kPageKind{"a report", "<title>bbppicalibration"};
constexpr FileKind kMetricsKind{"a file of metrics", "#HELPbbppi_"};

ExitCode exitCodeOf(CheckStatus verdict, bool delivered) {
  if (verdict == CheckStatus::kWrong) return ExitCode::kWrong;
  if (verdict >= CheckStatus::kDidNotRun || !delivered) return ExitCode::kCouldNotRun;
  return verdict == CheckStatus::kSlow ? ExitCode::kSlow : ExitCode::kDone;
}

Calibration startingNow() {
  Calibration calibration;
  calibration.started = dateNow();
  return calibration;
}

void letEveryoneRead(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;  // some file systems have no permissions
  fs::permissions(path, fs::perms::group_read | fs::perms::others_read, fs::perm_options::add,
                  ignored);
}

}  // namespace

CalibrationReporter::CalibrationReporter(CalibrateOptions options, Observer observer)
    : options_(std::move(options)), observer_(std::move(observer)) {}

void CalibrationReporter::openFiles() {
  if (options_.baseline) baseline_ = calibration::loadCalibration(*options_.baseline);
  if (baseline_ && !baseline_->finished) {
    throw std::runtime_error(fmt::format("the baseline {} is unfinished", *options_.baseline));
  }
  if (options_.output)
    outputs_.push_back({OutputFile(*options_.output, kJsonKind), calibration::toJson});
  if (options_.report)
    outputs_.push_back({OutputFile(*options_.report, kPageKind), calibration::toPage});
  if (const auto& path = options_.prometheus) {
    outputs_.push_back({OutputFile(*path, kMetricsKind), calibration::toMetrics});
    // The exporter runs as another user. A file that exists keeps its permissions.
    if (!std::filesystem::exists(*path)) outputs_.back().madePublic = path;
  }
}

void CalibrationReporter::begin(const Placement& placement) {
  Calibration calibration = startingNow();
  calibration.hosts = placement.hosts;
  for (const PlacedDevice& device : placement.devices) {
    calibration.devices.push_back({device, "", {}});
  }
  calibration.problems = placement.missing;
  for (const std::string& problem : placement.missing) observer_.warning(printable(problem));
  collector_.emplace(std::move(calibration), options_.schedule);
}

void CalibrationReporter::note(const std::vector<mpi::StepResult>& results) {
  calibration::Collector& collector = collector_.value();
  for (const mpi::StepResult& result : results) {
    if (result.status == CheckStatus::kOk) {
      collector.accept(result.device, result.step, result.value);
    } else {
      collector.lose(result.device, result.step, result.status, result.cause);
    }
  }
  // A burn-in of hours should not keep the worst news to its end.
  bool due = sinceSave_.seconds() >= options_.secondsBetweenSaves;
  for (const std::string& failure : failuresOf(collector.calibration(), CheckStatus::kHung)) {
    if (!warned_.insert(failure).second) continue;
    observer_.warning(printable(failure));
    due = true;
  }
  if (due && !outputs_.empty()) saveInterim(results.front().step);
  announce(results.front().step);
}

std::set<std::size_t> CalibrationReporter::thoseThatSeemSlow(std::size_t trial) const {
  const Calibration found = judged(collector_.value().ofTrial(trial));
  std::set<std::size_t> slow;
  for (const calibration::Row& row : found.rows) {
    if (row.verdict == CheckStatus::kSlow) slow.insert(row.device);
  }
  if (!slow.empty() && observer_.note) {
    observer_.note(
        fmt::format("measuring it again, for {} that may be slow", counted(slow.size(), "device")));
  }
  return slow;
}

void CalibrationReporter::saveInterim(std::size_t step) {
  const calibration::Schedule& schedule = options_.schedule;
  const calibration::Step taken = schedule.step(step);
  Calibration calibration = collector_.value().calibration();
  // Rows whose turn has not come are no failures of their devices.
  const std::size_t begun = taken.trial + (taken.kind == calibration::Step::Kind::kMeasure ? 1 : 0);
  std::vector<calibration::Row>& rows = calibration.rows;
  const auto ahead = std::span(rows).subspan(begun * calibration.devices.size());
  const auto unreached =
      std::ranges::remove(ahead, CheckStatus::kDidNotRun, &calibration::Row::verdict);
  rows.resize(rows.size() - unreached.size());
  calibration.finished = false;
  calibration.problems.push_back(fmt::format(
      "the calibration is unfinished: this was saved during {} ({} of {})",
      schedule.trials.at(taken.trial).emptyRow().label(), taken.trial + 1, schedule.trials.size()));
  for (const std::string& cause : save(judged(std::move(calibration)), /*interim=*/true)) {
    if (warned_.insert(cause).second) observer_.warning(cause + "; the calibration goes on");
  }
  sinceSave_ = {};
}

void CalibrationReporter::announce(std::size_t step) const {
  const calibration::Schedule& schedule = options_.schedule;
  const calibration::Step taken = schedule.step(step);
  if (!observer_.note || taken.kind != calibration::Step::Kind::kPrepare) return;
  if (!collector_.value().anyDeviceTakes(taken.trial)) return;
  observer_.note(fmt::format(
      "measuring {} for {} ({} of {})", schedule.trials[taken.trial].emptyRow().label(),
      describeDuration(schedule.secondsOf(taken.trial)), taken.trial + 1, schedule.trials.size()));
}

ExitCode CalibrationReporter::conclude(bool interrupted) {
  Calibration calibration = collector_.value().calibration();
  if (interrupted) calibration.problems.emplace_back("the calibration was interrupted");
  if (options_.workloadsNamed) requireEveryWorkload(calibration);
  return report(std::move(calibration));
}

ExitCode CalibrationReporter::abandon(const std::string& cause) {
  writeMessage(std::cerr, cause);
  Calibration calibration = collector_ ? collector_->calibration() : startingNow();
  calibration.problems.push_back(cause);
  calibration = judged(std::move(calibration));
  for (const std::string& failure : save(calibration)) writeMessage(std::cerr, failure);
  return exitCodeOf(calibration.verdict(), /*delivered=*/false);
}

Calibration CalibrationReporter::judged(Calibration calibration) const {
  calibration.version = release();
  calibration.tolerance = options_.tolerance;
  compareSpeeds(calibration, baseline_);
  return calibration;
}

ExitCode CalibrationReporter::report(Calibration calibration) const {
  calibration = judged(std::move(calibration));
  // Messages come first: Open MPI 5 can mix one into a long line of output that precedes it.
  for (const std::string& warning : calibration.warnings) observer_.warning(printable(warning));
  for (const std::string& problem : calibration.problems) {
    writeMessage(std::cerr, printable(problem));
  }
  for (const std::string& failure : failuresOf(calibration, CheckStatus::kSlow)) {
    writeMessage(std::cerr, printable(failure));
  }
  std::vector<std::string> failures = save(calibration);
  for (const std::string& failure : failures) writeMessage(std::cerr, failure);
  const auto format = options_.json  ? calibration::toJson
                      : options_.csv ? calibration::toCsv
                                     : calibration::toTable;
  try {
    writeResult(format(calibration));
  } catch (const std::exception& error) {
    writeMessage(std::cerr, failures.emplace_back(causeOf(error)));
  }
  return exitCodeOf(calibration.verdict(), failures.empty());
}

std::vector<std::string> CalibrationReporter::save(const Calibration& calibration,
                                                   bool interim) const {
  std::vector<std::string> failures;
  for (const Output& output : outputs_) {
    if (interim && !output.file.canBeReplaced()) continue;
    try {
      output.file.write(output.format(calibration));
      if (output.madePublic) letEveryoneRead(*output.madePublic);
    } catch (const std::exception& error) {
      failures.emplace_back(causeOf(error));
    }
  }
  return failures;
}

}  // namespace bbp::app
