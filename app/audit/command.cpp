#include "app/audit/command.h"

#include <iostream>
#include <limits>
#include <random>
#include <stdexcept>

#include "app/audit/report.h"
#include "app/cli/device_options.h"
#include "app/cli/output.h"
#include "app/cli/progress.h"
#include "app/cli/values.h"
#include "app/merge/report.h"
#include "bbp/run/joined_run.h"
#include "mpi/run/run.h"
#include "mpi/stop_signals.h"

namespace bbp::app {
namespace {

constexpr Help kAuditHelp{
    R"(Usage: [mpirun] bbppi audit FILE|FOLDER... --fraction F [options]

Computes random ranges of a stored run again, and names the file, the range and
the device of each that differs. It writes to no file.
)",
    R"(Exit codes: 0 all match, 1 could not run or was stopped, 2 bad command line,
3 a range differs or a check of the files disagreed.

Examples:
  mpirun bbppi audit parts --fraction 0.01
  bbppi audit record.ckpt --fraction 0.001 --seed 7
)"};

std::vector<Option> optionsOfAudit() {
  std::vector<Option> options = {
      {"fraction", "F", "share of the stored work to compute again, above 0 and up to 1"},
      {"seed", "S", "choose the ranges by this number (default: a random one)"}};
  for (const Option& option : optionsOfRun({"backend", "arithmetic", "gpus", "threads"})) {
    options.push_back(option);
  }
  options.insert(options.end(), {kJsonOption, kQuietOption, kHelpOption});
  return options;
}

std::uint64_t parseSeed(std::string_view text) {
  return parseNumber(text, {0, std::numeric_limits<std::uint64_t>::max()});
}

std::uint64_t randomSeed() {
  std::random_device source;
  return std::uniform_int_distribution<std::uint64_t>()(source);
}

void chooseRanges(SpotCheck& check, const Arguments& arguments) {
  check.files = collectAndWarn(arguments.files(), arguments.has("quiet"));
  check.merged = merge(check.files, check.files.count);
  warnOf(check.merged.warnings);
  check.sample = sampleOf(check.files, check.fraction, check.seed);
  if (check.sample.claims.empty()) throw std::runtime_error("there is no finished range to audit");
}

ExitCode reportAudit(const SpotCheck& check, const Arguments& arguments,
                     const Invocation& invocation) {
  if (const std::optional<std::string> failure = describeFailedCheck(check.files, check.merged)) {
    writeMessage(std::cerr, printable(*failure, "\n"));
  }
  writeVerdict(arguments.has("json") ? auditAsJson(check, invocation.secondsSinceStart())
                                     : auditInWords(check),
               check.failed());
  if (check.failed()) return ExitCode::kWrong;
  return check.findings.stopped ? ExitCode::kCouldNotRun : ExitCode::kDone;
}

}  // namespace

ExitCode auditCommand(const Invocation& invocation) {
  const std::vector<Option> known = optionsOfAudit();
  const Arguments arguments(invocation.words, known, Files::kAny);
  if (arguments.has("help")) return printHelp(kAuditHelp, known);
  if (arguments.files().empty())
    throw UsageError("audit needs the files of a run, or their folder");
  SpotCheck check;
  check.fraction = arguments.value("fraction", parseFraction).value_or(0);
  if (check.fraction <= 0)
    throw UsageError("audit needs a --fraction above 0: try --fraction 0.01");
  check.seed = arguments.value("seed", parseSeed).value_or(randomSeed());
  const Arithmetic arithmetic =
      arguments.value("arithmetic", parseArithmetic).value_or(Arithmetic::kAuto);
  const DeviceRequest devices = readDevices(arguments);
  prepareOnRankZero([&] { chooseRanges(check, arguments); });

  const std::stop_token stop = mpi::stopOnSignals();
  ProgressDisplay display(std::cerr, terminalColumns());
  const Observer observer = observerOn(display, arguments.has("quiet"));
  mpi::RunJob job({devices, stop, observer}, realDevices());
  if (!job.isLeader()) return job.follow<ExitCode>();
  ExitCode code = ExitCode::kCouldNotRun;
  try {
    job.start();
    if (observer.note) observer.note(describeSample(check));
    std::vector<RecordOfSum> records;
    for (const Claim& claim : check.sample.claims) {
      records.push_back({claim.spec, {claim.range, claim.share}});
      records.back().spec.arithmetic = arithmetic;
    }
    const AuditResult result = job.audit(records);
    check.findings = {{}, {}, {}, result.workers, result.stopped};
    for (std::size_t i = 0; i < records.size(); ++i) {
      using enum AuditResult::Finding;
      if (result.findings[i] == kRight) check.findings.right.push_back(i);
      if (result.findings[i] == kWrong) check.findings.wrong.push_back(i);
      if (result.findings[i] == kDisputed) check.findings.disputed.push_back(i);
    }
    display.eraseBar();
    code = reportAudit(check, arguments, invocation);
  } catch (const std::exception& error) {
    display.say(causeOf(error));
  }
  return job.finish(code);
}

}  // namespace bbp::app
