#include "app/audit/command.h"

#include <fmt/format.h>

#include <iostream>
#include <random>
#include <set>
#include <stdexcept>

#include "app/audit/report.h"
#include "app/cli/device_options.h"
#include "app/cli/output.h"
#include "app/cli/progress.h"
#include "app/cli/values.h"
#include "app/digits/command.h"
#include "app/merge/report.h"

namespace bbp::app {
namespace {

constexpr Help kAuditHelp{
    R"(Usage: [mpirun] bbppi audit FILE|FOLDER... (--fraction F | --host NAME) [options]

Computes random ranges of a stored run again, and names the file, the range and
the device of each that differs. It writes to no file.
)",
    R"(Exit codes: 0 all match, 1 could not run or was stopped, 2 bad command line,
3 a range differs or a check of the files disagreed.

Examples:
  mpirun bbppi audit parts --fraction 0.01
  bbppi audit record.ckpt --fraction 0.001 --seed 7
  bbppi audit parts --host n17
)"};

std::vector<Option> optionsOfAudit() {
  std::vector<Option> options = {
      {"fraction", "F", "share of the stored work to compute again, above 0 and up to 1"},
      {"host", "HOST", "only the work of this host, and all of it unless --fraction is given"},
      {"seed", "S", "choose the ranges by this number (default: a random one)"}};
  for (const Option& option : optionsOfRun({"backend", "arithmetic", "gpus", "threads"})) {
    options.push_back(option);
  }
  options.insert(options.end(), {kJsonOption, kQuietOption, kHelpOption});
  return options;
}

std::uint64_t randomSeed() {
  std::random_device source;
  return std::uniform_int_distribution<std::uint64_t>()(source);
}

void chooseRanges(Audit& audit, const Arguments& arguments) {
  audit.run = loadAndWarn(arguments.files(), arguments.has("quiet"));
  RecordChoice choice = chooseRecords(audit.run, audit.fraction, audit.seed, audit.host);
  audit.chosen = std::move(choice.records);
  audit.candidates = choice.candidates;
  if (!audit.chosen.empty()) return;
  if (!audit.host) throw std::runtime_error("there is no finished range to audit");
  std::set<std::string> hosts;
  for (const StoredDevice& device : audit.run.devices) hosts.insert(device.host);
  throw std::runtime_error(
      fmt::format("there is no finished range of the host {}; the files name: {}",
                  quote(*audit.host), listed({hosts.begin(), hosts.end()}, /*most=*/64)));
}

ExitCode reportAudit(const Audit& audit, const Arguments& arguments, const Invocation& invocation) {
  if (const std::optional<std::string> failure = describeFailedCheck(audit.run)) {
    writeMessage(std::cerr, printable(*failure, "\n"));
  }
  writeVerdict(arguments.has("json") ? auditAsJson(audit, invocation.secondsSinceStart())
                                     : auditInWords(audit),
               audit.failed());
  if (audit.failed()) return ExitCode::kWrong;
  return audit.result.stopped ? ExitCode::kCouldNotRun : ExitCode::kDone;
}

}  // namespace

ExitCode auditCommand(const Invocation& invocation) {
  const std::vector<Option> known = optionsOfAudit();
  const Arguments arguments(invocation.words, known, Files::kAny);
  if (arguments.has("help")) return printHelp(kAuditHelp, known);
  if (arguments.files().empty())
    throw UsageError("audit needs the files of a run, or their folder");
  Audit audit;
  audit.host = arguments.value("host", [](std::string_view name) { return std::string(name); });
  audit.fraction = arguments.value("fraction", parseFraction).value_or(audit.host ? 1 : 0);
  if (audit.fraction <= 0)
    throw UsageError("audit needs a --fraction above 0: try --fraction 0.01");
  audit.seed = arguments.value("seed", parseSeed).value_or(randomSeed());
  const Arithmetic arithmetic =
      arguments.value("arithmetic", parseArithmetic).value_or(Arithmetic::kAuto);
  const DeviceRequest devices = readDevices(arguments);
  prepareOnRankZero([&] { chooseRanges(audit, arguments); });

  ProgressDisplay display(std::cerr, terminalColumns());
  return leadJob(devices, display, arguments.has("quiet"), [&](mpi::RunJob& job) {
    if (!arguments.has("quiet")) display.say(describeSample(audit));
    std::vector<RecordOfSum> records;
    for (const FileRecord& record : audit.chosen) {
      records.push_back(
          {(record.second ? audit.run.second : audit.run.first).value().spec, record});
      records.back().spec.arithmetic = arithmetic;
    }
    audit.result = job.audit(records);
    display.eraseBar();
    return reportAudit(audit, arguments, invocation);
  });
}

}  // namespace bbp::app
