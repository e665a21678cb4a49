#include "app/verify/command.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <iostream>
#include <system_error>
#include <utility>

#include "app/cli/arguments.h"
#include "app/cli/format.h"
#include "app/cli/output.h"
#include "app/cli/progress.h"
#include "app/cli/read_options.h"
#include "app/cli/values.h"
#include "app/digits/report.h"
#include "app/digits/speed_hints.h"
#include "app/verify/checker.h"
#include "app/verify/report.h"
#include "bbp/devices/devices.h"
#include "bbp/util/time.h"
#include "bbp/verify/formats/detect.h"
#include "mpi/run/run.h"
#include "mpi/stop_signals.h"

namespace bbp::app {
namespace {

constexpr Help kVerifyHelp{
    R"(Usage: [mpirun] bbppi verify FILE... [options]

Finds hex digits of pi and their position in FILE, computes them, and compares.
FILE is a y-cruncher validation file or its last hex lines, a file of digits that
starts 3.243F, a .ycd file or a folder of them, a JSON result of bbppi, or a table
of positions and digits. A FILE of - is standard input. Files of digits and the
Hex Hash of a validation file are checked in full, by a hash of all the digits.
)",
    R"(Exit codes: 0 all match, 3 a digit differs, 1 the file was refused or the check
could not run, 2 bad command line, 75 stopped early with progress saved.

Examples:
  mpirun bbppi verify "Pi - 20260314-015926.txt" --checkpoint check.ckpt
  bbppi verify published-digits.tsv --up-to 1e10
)"};

std::vector<Option> optionsOfVerify() {
  std::vector<Option> options = {
      kUpToOption,
      {"count", "N", "a quick look: only N digits of a row, or the last N of a file of digits"},
      {"locate", "", "find the first wrong digit even if that takes over a minute"},
      kColumnsOption,
      kFromOption};
  for (const Option& option :
       optionsOfRun({"method", "formula", "backend", "arithmetic", "gpus", "threads", "verify",
                     "checkpoint", "checkpoint-every", "time-limit", "audit", "calibration"})) {
    options.push_back(option);
  }
  options.insert(options.end(), {kJsonOption, kQuietOption, kHelpOption});
  return options;
}

// Rank 0's part: one file after another, on the same devices.
class Verifier {
 public:
  Verifier(const Arguments& arguments, const Invocation& invocation)
      : options_(readRunOptionsAt(1, arguments)),
        reading_(readReadOptions(arguments)),
        files_(arguments.files()),
        planning_{options_.request, arguments.has("count"), arguments.value("up-to", parsePosition),
                  files_.size() == 1},
        locate_(arguments.has("locate")),
        invocation_(invocation) {}

  [[nodiscard]] const DeviceRequest& devices() const { return options_.devices; }
  [[nodiscard]] const Observer& observer() const { return observer_; }

  // A file that is refused does not hold up the others. Throws if all are.
  void read() {
    for (const std::string& file : files_) {
      try {
        readOne(file);
      } catch (const std::runtime_error& error) {
        display_.eraseBar();
        if (verifications_.empty() && &file == &files_.back()) throw;
        fail(error);
      }
    }
    if (!options_.calibration) return;
    const Request& farthest = verifications_.front().plan.runs.back().request;
    hintFor_ = hintsFrom(*options_.calibration, farthest, observer_);
  }

  ExitCode verify(mpi::RunJob& job, const std::stop_token& stop) {
    Checker checker(planning_, locate_, [&](const Request& request) { return run(job, request); },
                    {.verdict = [this](const std::string& lines) { writeText(lines); },
                     .note = [this](const std::string& text) { note(text); },
                     .reading =
                         [&](const ReadProgress& progress) {
                           show(progress);
                           return !stop.stop_requested();
                         }});
    try {
      job.start();
      for (Verification& verification : verifications_) {
        if (!unwritable_) check(checker, verification);
      }
      if (checker.stopped()) display_.say(Outcome{options_, {}}.adviceOnStop());
      if (files_.size() > 1) writeText(totalLine());
    } catch (const std::exception& error) {
      fail(error);
    }
    if (isWrong()) return ExitCode::kWrong;
    if (checker.stopped()) {
      return options_.request.checkpoint ? ExitCode::kStopped : ExitCode::kCouldNotRun;
    }
    return failed_ ? ExitCode::kCouldNotRun : ExitCode::kDone;
  }

 private:
  void readOne(const std::string& file) {
    const Stopwatch clock;
    formats::ReadOptions reading = reading_;
    reading.control.progress = [&](std::uint64_t last) {
      show({clock.seconds(), last + 1 - std::min(last, reading.from.value_or(1))});
    };
    display_.restart();
    const VerifyPlan& plan =
        verifications_
            .emplace_back(planChecks(file, formats::readExpectedDigits(file, reading), planning_))
            .plan;
    for (const std::string& warning : plan.warnings) {
      observer_.warning(files_.size() > 1 ? printable(file) + ": " + warning : warning);
    }
    note(plan.inWords());
  }

  // If a later row fails, the results of the earlier rows are still printed.
  void check(Checker& checker, Verification& verification) {
    if (files_.size() > 1) writeText(printable(verification.plan.file) + ":\n");
    showsSummary_ = !options_.quiet && files_.size() == 1 && verification.plan.runs.size() == 1;
    try {
      checker.check(verification);
    } catch (const std::exception& error) {
      fail(error);
      if (verification.runs.empty()) return;
    }
    write(options_.json ? verificationJson(verification, invocation_.secondsSinceStart())
                        : closingLines(verification));
  }

  Result run(mpi::RunJob& job, Request request) {
    request.hintFor = std::ref(hintFor_);
    display_.restart();
    Result result = job.run(request);
    display_.eraseBar();
    display_.restart();
    if (std::exchange(showsSummary_, false)) {
      const Outcome outcome{options_, result, invocation_.secondsSinceStart()};
      std::cerr << workRows(outcome);
    }
    return result;
  }

  void show(const ReadProgress& progress) {
    if (options_.quiet || !display_.isDue(progress.seconds)) return;
    const auto digits = static_cast<double>(progress.digits);
    const double rate = digits / progress.seconds;
    if (!progress.total || progress.digits == 0) {
      return display_.update(progress.seconds, std::nullopt,
                             describeDigits(progress.digits) + " read");
    }
    const auto total = static_cast<double>(*progress.total);
    display_.update(progress.seconds, digits / total,
                    fmt::format("read at {:.0f} M digits/s, {} left", rate / 1e6,
                                describeDuration(std::max(0.0, total - digits) / rate)));
  }

  [[nodiscard]] std::string totalLine() const {
    const auto matches = std::ranges::count(verifications_, Status::kMatch, &Verification::status);
    return fmt::format("{} of {} files match\n", matches, files_.size());
  }

  [[nodiscard]] bool isWrong() const {
    return std::ranges::any_of(verifications_, [](const Verification& verification) {
      return verification.status() > Status::kUnfinished;
    });
  }

  void fail(const std::exception& error) {
    failed_ = true;
    display_.say(causeOf(error));
  }

  void note(const std::string& text) const {
    if (observer_.note) observer_.note(text);
  }

  void writeText(const std::string& text) {
    if (!options_.json) write(text);
  }

  // A failure ends the command, and is reported once.
  void write(const std::string& text) {
    if (unwritable_) return;
    display_.eraseBar();
    try {
      writeResult(text);
    } catch (const std::system_error&) {
      unwritable_ = true;
      throw;
    }
  }

  RunOptions options_;
  formats::ReadOptions reading_;
  std::vector<std::string> files_;
  PlanOptions planning_;
  bool locate_;
  Invocation invocation_;
  ProgressDisplay display_{std::cerr, terminalColumns()};
  Observer observer_ = observerOn(display_, options_.quiet);
  HintFinder hintFor_ = [](const DeviceInfo& /*device*/) { return std::nullopt; };
  std::vector<Verification> verifications_;  // of the files that were not refused
  bool showsSummary_ = false;                // of the next run
  bool failed_ = false;
  bool unwritable_ = false;
};

}  // namespace

ExitCode verifyCommand(const Invocation& invocation) {
  const std::vector<Option> known = optionsOfVerify();
  const Arguments arguments(invocation.words, known, Files::kAny);
  if (arguments.has("help")) return printHelp(kVerifyHelp, known);
  const std::vector<std::string>& files = arguments.files();
  if (files.empty()) throw UsageError("verify needs a file, or - for standard input");
  if (std::ranges::count(files, "-") > 1) throw UsageError("standard input can be read only once");

  Verifier verifier(arguments, invocation);
  prepareOnRankZero([&] { verifier.read(); });
  const std::stop_token stop = mpi::stopOnSignals();
  mpi::RunJob job({.devices = verifier.devices(),
                   .stop = stop,
                   .observer = verifier.observer(),
                   .leaderMayBeLate = true},
                  realDevices());
  if (!job.isLeader()) return job.follow<ExitCode>();
  return job.finish(verifier.verify(job, stop));
}

}  // namespace bbp::app
