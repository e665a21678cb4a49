#include "app/verify/command.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <iostream>
#include <utility>

#include "app/cli/arguments.h"
#include "app/cli/output.h"
#include "app/cli/progress.h"
#include "app/cli/read_options.h"
#include "app/digits/report.h"
#include "app/digits/speed_hints.h"
#include "app/verify/json.h"
#include "app/verify/report.h"
#include "bbp/devices/devices.h"
#include "bbp/util/error.h"
#include "bbp/util/text.h"
#include "bbp/verify/verify.h"
#include "mpi/run/run.h"
#include "mpi/stop_signals.h"

namespace bbp::app {
namespace {

constexpr Help kVerifyHelp{
    R"(Usage: [mpirun] bbppi verify FILE... [options]

Checks the digits of pi in FILE, decimal or hex, and finds the first wrong one.
FILE is a file of digits, a .ycd file or a folder of them, a y-cruncher validation
file or its last lines, a JSON result of bbppi, or a table of positions and hex
digits. It may be compressed, and - is standard input. Decimal digits must start
at position 1. Name a validation file beside them to check its decimal claims too.
)",
    R"(Exit codes: 0 all match, 3 a digit differs, 1 the file was refused or the check
could not run, 2 bad command line, 75 stopped early with progress saved.

Examples:
  bbppi verify pi.txt
  mpirun bbppi verify "Pi - 20260314-015926.txt" --checkpoint check.ckpt
  bbppi verify published-digits.tsv --up-to 1e10
)"};

std::vector<Option> optionsOfVerify() {
  std::vector<Option> options = {
      kUpToOption,
      {"count", "N", "a quick look: only N digits of a row, or the last N of a hex file"},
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

// Whether the devices should start while the files are read. For small files that would only delay
// a refusal, and a pipe may block for ever, so that a signal must still end the process.
bool takeLongToRead(const std::vector<std::string>& files) {
  constexpr std::uintmax_t kLargeBytes = 1 << 20;
  bool large = false;
  for (const std::string& file : files) {
    std::error_code failure;
    const std::filesystem::file_status status = std::filesystem::status(file, failure);
    if (file == "-" || is_other(status)) return false;
    large |= is_directory(status) ||
             (is_regular_file(status) && std::filesystem::file_size(file, failure) > kLargeBytes);
  }
  return large;
}

// Rank 0's part: it prints what the checker finds.
class Verifier {
 public:
  Verifier(const Arguments& arguments, const Invocation& invocation)
      : options_(readRunOptionsAt(1, arguments)),
        checking_(readVerifyOptions(arguments, options_.request, options_.devices)),
        files_(arguments.files()),
        invocation_(invocation) {
    checking_.locate = arguments.has("locate");
  }

  [[nodiscard]] const DeviceRequest& devices() const { return options_.devices; }
  [[nodiscard]] const Observer& observer() const { return listener_.observer; }

  // Throws if all files are refused.
  void read(const std::stop_token& stop) {
    verdicts_ = verify::readFiles(files_, checking_, listener_, stop);
    display_.eraseBar();
    const auto planned = std::ranges::find(verdicts_, nullptr, &verify::Verdict::error);
    for (const verify::Verdict& verdict : verdicts_) {
      if (planned == verdicts_.end() && &verdict == &verdicts_.back()) {
        std::rethrow_exception(verdict.error);
      }
      sayError(verdict.error);
    }
    if (!options_.calibration) return;
    const auto& runs = planned->plan.runs;
    hintFor_ = hintsFrom(*options_.calibration,
                         runs.empty() ? options_.request : runs.back().request, observer());
  }

  // It reads the files too, unless that is done.
  ExitCode check(mpi::RunJob& job, const std::stop_token& stop) {
    const bool isRead = !verdicts_.empty() || attempt([&] { read(stop); });
    bool stopped = !isRead && stop.stop_requested();
    const bool ended = attempt([&] {
      job.start();
      if (!isRead) return;
      const verify::Devices devices{[&](const Request& request) { return run(job, request); },
                                    job.localDevices()};
      stopped = !verify::checkFiles(verdicts_, checking_, devices, listener_, stop);
      if (stopped) display_.say(Outcome{options_, {}}.adviceOnStop());
      if (files_.size() > 1 && !options_.json) writeResult(totalLine());
    });
    verify::Status worst = isRead && ended ? verify::Status::kMatch : verify::Status::kUnfinished;
    for (const verify::Verdict& verdict : verdicts_) worst = std::max(worst, verdict.status());
    if (worst > verify::Status::kUnfinished) return ExitCode::kWrong;
    if (stopped && options_.request.checkpoint) return ExitCode::kStopped;
    return worst == verify::Status::kMatch ? ExitCode::kDone : ExitCode::kCouldNotRun;
  }

 private:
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

  void print(const verify::Verdict& verdict, verify::Finding finding) {
    display_.eraseBar();
    if (finding.kind == verify::Finding::Kind::kBegun) {
      showsSummary_ = !options_.quiet && files_.size() == 1 && verdict.plan.runs.size() == 1;
      if (files_.size() > 1 && !options_.json) writeResult(printable(verdict.plan.file) + ":\n");
    }
    if (finding.kind == verify::Finding::Kind::kEnded && verdict.error) {
      sayError(verdict.error);
      if (verdict.runs.empty() && !verdict.plan.runs.empty()) return;
    }
    if (!options_.json) {
      writeResult(findingLines(verdict, finding));
    } else if (finding.kind == verify::Finding::Kind::kEnded) {
      writeResult(verdictJson(verdict, invocation_.secondsSinceStart()));
    }
  }

  void show(const verify::HostProgress& progress) {
    if (options_.quiet || !display_.isDue(progress.seconds)) return;
    const double done = progress.fraction.value_or(0);
    std::string figures = describeDigits(progress.digitsRead) + " read";
    if (progress.digitsRead == 0) {
      figures = "checking the digits";
    } else if (done > 0) {
      figures = fmt::format("read at {:.0f} M digits/s, {} left",
                            static_cast<double>(progress.digitsRead) / progress.seconds / 1e6,
                            describeDuration(std::max(0.0, progress.seconds * (1 - done) / done)));
    }
    display_.update(progress.seconds, progress.fraction, figures);
  }

  [[nodiscard]] std::string totalLine() const {
    const auto matches =
        std::ranges::count(verdicts_, verify::Status::kMatch, &verify::Verdict::status);
    return fmt::format("{} of {} files match\n", matches, files_.size());
  }

  // False, with a message, if `work` throws.
  bool attempt(const std::function<void()>& work) {
    try {
      work();
      return true;
    } catch (const std::exception& error) {
      display_.say(causeOf(error));
      return false;
    }
  }

  void sayError(const std::exception_ptr& error) {
    if (error) attempt([&] { std::rethrow_exception(error); });
  }

  RunOptions options_;
  verify::Options checking_;
  std::vector<std::string> files_;
  Invocation invocation_;
  ProgressDisplay display_{std::cerr, terminalColumns()};
  verify::Listener listener_{observerOn(display_, options_.quiet),
                             std::bind_front(&Verifier::show, this),
                             std::bind_front(&Verifier::print, this)};
  HintFinder hintFor_ = [](const DeviceInfo& /*device*/) { return std::nullopt; };
  std::vector<verify::Verdict> verdicts_;
  bool showsSummary_ = false;  // of the next run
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
  if (!takeLongToRead(files)) prepareOnRankZero([&] { verifier.read({}); });
  const std::stop_token stop = mpi::stopOnSignals();
  // From here on, a GPU starts in the background.
  mpi::RunJob job({.devices = verifier.devices(),
                   .stop = stop,
                   .observer = verifier.observer(),
                   .leaderMayBeLate = true},
                  realDevices());
  if (!job.isLeader()) return job.follow<ExitCode>();
  return job.finish(verifier.check(job, stop));
}

}  // namespace bbp::app
