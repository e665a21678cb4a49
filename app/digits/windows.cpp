#include "app/digits/windows.h"

#include <fmt/format.h>

#include <iostream>

#include "app/cli/format.h"
#include "app/cli/output.h"
#include "app/cli/values.h"
#include "app/digits/command.h"
#include "app/digits/report.h"
#include "app/digits/speed_hints.h"
#include "bbp/verify/formats/position_list.h"

namespace bbp::app {
namespace {

void refuseOptionsOfOneRun(const Arguments& arguments) {
  constexpr const char* kSeries = "cannot be used with --positions, or a --count above 1000";
  for (const char* option : {"part", "range", "second", "repair"}) {
    if (!arguments.has(option)) continue;
    throw UsageError(fmt::format(
        "--{} {}: it is for a share of one run. Give each machine some of the positions instead",
        option, kSeries));
  }
  if (arguments.has("expect")) {
    throw UsageError(fmt::format("--expect {}: bbppi verify checks a file of digits", kSeries));
  }
  if (arguments.has("positions") && arguments.has("digit")) {
    throw UsageError("--digit cannot be used with --positions, whose file gives the positions");
  }
}

// Self-checked by prime, as far as the digits are given.
Json checksOf(const WindowsHeader& header, bool complete) {
  return {{"complete", complete},
          {"method", name(header.method)},
          {"formula", name(header.formula)},
          {"self_check", header.method == Method::kPrime && complete ? Json(true) : Json()},
          {"verified", header.verify && complete ? Json(true) : Json()}};
}

// Writes each window as a line, which grows as its digits come.
class WindowWriter {
 public:
  WindowWriter(bool json, ProgressDisplay& display) : json_(json), display_(&display) {}

  void write(const WindowsHeader& header, std::uint64_t offset, std::string_view digits) {
    const Windows& windows = header.windows;
    std::string text = offset % windows.count == 0 ? opening(windows, offset) : "";
    if (json_ && !text.empty()) text += '"';
    text += digits;
    // The line of a single window ends with the report of the job.
    open_ = !windows.listed || (offset + digits.size()) % windows.count != 0;
    if (!open_) text += closing(checksOf(header, true));
    if (sharesTerminal_) display_->pause(open_);
    writeResult(text);
  }

  void finish(const WindowsResult& result, const Json& ofJob) {
    const Windows& windows = result.header.windows;
    Json report = checksOf(result.header, result.complete());
    if (!windows.listed) report.update(ofJob);
    const bool wrong = result.failedCheck.has_value();
    if (open_) {
      writeVerdict(closing(report), wrong);
    } else if (json_ && !windows.listed) {
      writeVerdict(opening(windows, 0) + "null," + jsonLine(report).substr(1), wrong);
    }
  }

 private:
  [[nodiscard]] std::string opening(const Windows& windows, std::uint64_t offset) const {
    const std::uint64_t position = windows.positions[offset / windows.count];
    if (!json_) return windows.listed ? fmt::format("{}\t", position) : "";
    return fmt::format(R"({{"schema":1,"position":"{}","count":{},"digits":)", position,
                       windows.count);
  }

  [[nodiscard]] std::string closing(const Json& report) const {
    return json_ ? "\"," + jsonLine(report).substr(1) : "\n";
  }

  bool json_;
  ProgressDisplay* display_;
  bool sharesTerminal_ = outputIsTerminal();
  bool open_ = false;  // a line is begun
};

std::string summaryOf(const WindowsResult& result, const mpi::RunJob& job, double totalSeconds) {
  const WindowsHeader& header = result.header;
  const Windows& windows = header.windows;
  std::string text = windows.listed
                         ? summaryRow("positions", std::to_string(windows.positions.size()))
                         : positionRow(windows.positions.front(), /*hash=*/false);
  text += summaryRow("devices", describeDevices(job.workers(), job.ranks()));
  text += summaryRow("work", fmt::format("{} by {}, for {}", counted(result.runs, "run"),
                                         name(header.method), describeDigits(windows.digits())));
  text +=
      summaryRow("time", fmt::format("{} computing, {} in all", describeDuration(result.seconds),
                                     describeDuration(totalSeconds)));
  if (!result.complete()) return text;
  const bool hasTwin = header.method == Method::kPrime;
  return text + selfCheckRow(hasTwin ? std::optional(true) : std::nullopt, header.method) +
         summaryRow("verification", header.verify ? describeAgreement(true) : "not asked for");
}

ExitCode reportEnd(const WindowsResult& result, const std::optional<std::string>& checkpoint) {
  if (result.complete()) return ExitCode::kDone;
  std::string cause = result.failedCheck.value_or("stopped early");
  try {
    if (result.error) std::rethrow_exception(result.error);
  } catch (const std::exception& error) {
    cause = causeOf(error);
  }
  const std::string advice = checkpoint ? fmt::format(
                                              "{} keeps the work: run the same command to go on, "
                                              "and it prints every digit at the end",
                                              *checkpoint)
                                        : "--checkpoint FILE would let the job go on from there";
  writeMessage(std::cerr,
               printable(fmt::format("{}; {}; {}", cause, result.describeGood(), advice), "\n"));
  if (result.failedCheck) return ExitCode::kWrong;
  return checkpoint && !result.error ? ExitCode::kStopped : ExitCode::kCouldNotRun;
}

}  // namespace

bool asksForWindows(const Arguments& arguments) {
  const std::optional<std::string> checkpoint = arguments.value("checkpoint", parseFileName);
  return arguments.has("positions") || arguments.value("count", parseWindowCount) > kMaxCount ||
         (checkpoint && isWindowLog(*checkpoint));
}

ExitCode windowsCommand(const Arguments& arguments, const Invocation& invocation) {
  refuseOptionsOfOneRun(arguments);
  const RunOptions options = readOptionsOfSeries(arguments);
  WindowsRequest request = readWindows(arguments, options);
  ProgressDisplay display(std::cerr, terminalColumns());
  prepareOnRankZero([&] {
    Request& common = request.common;
    Windows& windows = request.windows;
    if (const auto file = arguments.value("positions", parseFileName)) {
      windows.positions = formats::readPositionList(*file, lastStartOf(windows.count));
      windows.listed = true;
      checkUsable(request);
    }
    if (windows.positions.empty() && !(common.checkpoint && isWindowLog(*common.checkpoint))) {
      throw UsageError("--digit is missing: try bbppi --digit 1e6 --count 1e4");
    }
    if (!options.calibration || windows.positions.empty()) return;
    common.position = std::ranges::max(windows.positions);
    common.hintFor = hintsFrom(*options.calibration, common, observerOn(display, options.quiet));
  });

  return leadJob(options.devices, display, options.quiet, [&](mpi::RunJob& job) {
    WindowWriter writer(options.json, display);
    const WindowsResult result =
        job.windows(request, std::bind_front(&WindowWriter::write, &writer));
    display.eraseBar();
    const double total = invocation.secondsSinceStart();
    try {
      writer.finish(result, {{"stopped", result.stopped},
                             {"good_digits", result.good},
                             {"runs", result.runs},
                             {"ranks", job.ranks()},
                             {"seconds", {{"compute", result.seconds}, {"total", total}}},
                             {"workers", workerList(job.workers())}});
    } catch (const std::system_error&) {
      if (!result.error) throw;  // otherwise that is told below
    }
    if (!options.quiet) std::cerr << summaryOf(result, job, total);
    return reportEnd(result, request.common.checkpoint);
  });
}

}  // namespace bbp::app
