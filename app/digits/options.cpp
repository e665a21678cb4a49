#include "app/digits/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "app/cli/command.h"
#include "app/cli/device_options.h"
#include "app/cli/values.h"
#include "bbp/checkpoint/files.h"
#include "bbp/checkpoint/framing.h"
#include "bbp/run/request.h"
#include "bbp/run/resume.h"

namespace bbp::app {
namespace {

constexpr std::array kRunOptions = {
    Option{"digit", "POS", "first position, 1 to 1e18; 1 is the 2 of 3.243F"},
    Option{"positions", "FILE", "or one position a line, or a column of them; - is standard input"},
    Option{"count", "N", "digits to print, 1 to 1e8 (default 32)"},
    Option{"verify", "", "run again with the other formula at a nearby position, and compare"},
    Option{"expect", "HEX", "compare with these digits; sets the count"},
    Option{"checkpoint", "FILE",
           "save progress there, resume from it, and leave the result in it; to resume, no other "
           "option is needed"},
    Option{"time-limit", "TIME", "save and stop after computing this long"},
    kBackendOption,
    kGpusOption,
    kThreadsOption,
    Option{"method", "NAME", "prime (default) or term", true},
    Option{"formula", "NAME", "hutton or bellard (default: the faster)", true},
    Option{"arithmetic", "NAME", "auto (default), fp64 or montgomery", true},
    Option{"checkpoint-every", "TIME", "how often to save (default 60s)", true},
    Option{"audit", "FRACTION",
           "share of the time for recomputing ranges (default 0.01); 1 repeats them all", true},
    Option{"calibration", "FILE", "take the speeds and the arithmetic from calibrate --output",
           true},
    Option{"second", "", "compute only the run that --verify adds, for bbppi merge", true},
    Option{"part", "I/N",
           "a share of the work, and no digits: the I-th of N parts; bbppi plan cuts more evenly",
           true},
    Option{"range", "A:B",
           "a share of the work, and no digits: the primes (by term: the denominators) with A <= x "
           "< B. For a stretch of digits, use --count",
           true},
    Option{"repair", "VALUE", "repair a part or a range; bbppi merge prints the value", true},
    Option{"json", "", "print one JSON object instead of the digits"},
    Option{"quiet", "", "print no progress or summary, only warnings and errors"},
    kHelpOption,
    Option{"version", "", "print the version, and whether this build has CUDA"},
};

int readCount(const Arguments& arguments, const std::optional<std::string>& expected) {
  const std::optional<int> count = arguments.value("count", parseCount);
  if (!expected) return count.value_or(Request{}.count);
  const auto length = static_cast<int>(expected->size());
  if (count && *count != length) {
    throw UsageError(fmt::format("--count is {}, but --expect sets it to {}: leave --count out",
                                 *count, length));
  }
  return length;
}

Request readRequest(const Arguments& arguments) {
  return {
      .method = arguments.value("method", parseMethod),
      .formula = arguments.value("formula", parseFormula),
      .arithmetic = arguments.value("arithmetic", parseArithmetic).value_or(Arithmetic::kAuto),
      .range = arguments.value("range", parseRange),
      .verify = arguments.has("verify"),
      .part = arguments.value("part", parsePart),
      .second = arguments.has("second"),
      .audit = arguments.value("audit", parseFraction),
      .checkpoint = arguments.value("checkpoint", parseFileName),
      .checkpointSeconds =
          arguments.value("checkpoint-every", parseDuration).value_or(Request{}.checkpointSeconds),
      .timeLimitSeconds = arguments.value("time-limit", parseDuration),
      .stop = {},
      .repair = arguments.value("repair", parseTwinOffset)};
}

void checkCombinations(const Arguments& arguments) {
  for (const char* check : {"verify", "expect"}) {
    for (const char* share : {"range", "part", "second"}) {
      if (arguments.has(check) && arguments.has(share)) {
        throw UsageError(
            fmt::format("--{} needs a whole run, and cannot be used with --{}", check, share));
      }
    }
  }
  if (arguments.has("part") && arguments.has("range")) {
    throw UsageError("--part cannot be used with --range");
  }
}

RunOptions readUnchecked(std::uint64_t position, const Arguments& arguments, bool hash) {
  RunOptions options = readOptionsOfSeries(arguments);
  options.expected = arguments.value("expect", parseHexDigits);
  Request& request = options.request;
  request.position = position;
  request.count = readCount(arguments, options.expected);
  request.countGiven = arguments.has("count") || options.expected;
  request.hash = hash;
  return options;
}

void checkUsable(const Request& request) {
  try {
    checkRequest(request);
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  }
}

RunState stateToResume(const std::string& path, std::string_view positionOption) {
  try {
    return loadState(path).state;
  } catch (const BadFile& bad) {
    if (bad.flaw() != Flaw::kMissing) throw;
    throw UsageError(
        fmt::format("--{} is missing, and there is no {} to resume", positionOption, path));
  }
}

}  // namespace

std::span<const Option> optionsOfRun() { return kRunOptions; }

std::vector<Option> optionsOfRun(std::initializer_list<std::string_view> names) {
  std::vector<Option> options;
  for (const Option& option : kRunOptions) {
    if (std::ranges::count(names, option.name) > 0) options.push_back(option);
  }
  return options;
}

RunOptions readRunOptions(const Arguments& arguments) {
  const std::optional<std::uint64_t> position = arguments.value("digit", parsePosition);
  if (!position) throw UsageError("--digit is missing: try bbppi --digit 1e6, or bbppi --help");
  return readRunOptionsAt(*position, arguments);
}

RunOptions readRunOptionsAt(std::uint64_t position, const Arguments& arguments, bool hash) {
  RunOptions options = readUnchecked(position, arguments, hash);
  checkUsable(options.request);
  return options;
}

RunOptions readOptionsOfSeries(const Arguments& arguments) {
  checkCombinations(arguments);
  RunOptions options;
  options.request = readRequest(arguments);
  options.devices = readDevices(arguments);
  options.json = arguments.has("json");
  options.quiet = arguments.has("quiet");
  options.calibration = arguments.value("calibration", parseFileName);
  for (const char* option : {"part", "repair", "time-limit", "checkpoint-every"}) {
    if (arguments.has(option) && !arguments.has("checkpoint")) {
      throw UsageError(fmt::format("--{} needs --checkpoint FILE, to keep the work in", option));
    }
  }
  return options;
}

WindowsRequest readWindows(const Arguments& arguments, const RunOptions& options) {
  WindowsRequest request{options.request, {}};
  request.windows.count =
      static_cast<std::uint64_t>(arguments.value("count", parseWindowCount).value_or(0));
  if (const auto position = arguments.value("digit", parsePosition)) {
    request.windows.positions = {*position};
  }
  checkUsable(request);
  return request;
}

void checkUsable(const WindowsRequest& request) {
  try {
    checkWindows(request);
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  }
}

RunOptions readResumingOptions(const Arguments& arguments, bool hash) {
  RunOptions options = readUnchecked(Request{}.position, arguments, hash);
  prepareOnRankZero([&] {
    Request& request = options.request;
    const RunState stored = stateToResume(request.checkpoint.value(), hash ? "up-to" : "digit");
    request.position = stored.position;
    request.hash = hash || stored.hash;
    if (!request.part && !request.range) {
      request.part = stored.part;
      request.range = stored.range;
    }
    request.second = request.second || (!stored.first && !request.verify && !options.expected);
    request.everySum = true;
    request = resumedRequest(request, stored);
    if (options.expected && !request.wantsDigits()) {
      throw UsageError(fmt::format("--expect needs a whole run, and {} holds only a share of one",
                                   request.checkpoint.value()));
    }
    checkUsable(request);
  });
  return options;
}

}  // namespace bbp::app
