#include "app/repair/command.h"

#include <fmt/format.h>

#include <iostream>
#include <set>

#include "app/cli/device_options.h"
#include "app/cli/json.h"
#include "app/cli/output.h"
#include "app/cli/values.h"
#include "app/digits/command.h"
#include "app/merge/report.h"
#include "bbp/devices/describe.h"
#include "bbp/run/repair.h"

namespace bbp::app {
namespace {

constexpr Help kRepairHelp{
    R"(Usage: [mpirun] bbppi repair FILE|FOLDER... [options]

If a stored run fails a check of bbppi merge or owes an audit, this computes its
files again, the likeliest first, until it passes. It mends the wrong ranges in
their files, and names the hosts that computed them.
)",
    R"(Exit codes: 0 the files pass, 1 could not run, 2 bad command line, 3 they still
fail, 75 stopped early with progress saved.
)"};

std::vector<Option> optionsOfRepair() {
  std::vector<Option> options = optionsOfRun({"backend", "arithmetic", "gpus", "threads"});
  options.insert(options.end(), {kJsonOption, kQuietOption, kHelpOption});
  return options;
}

std::set<std::string> wrongHosts(const StoredRun& run) {
  std::set<std::string> hosts;
  for (const StoredDevice& device : run.devices) {
    if (device.computedWrongly()) hosts.insert(device.host);
  }
  return hosts;
}

const char* repairVerdict(const Repair& repair) {
  if (repair.succeeded()) return "passes";
  return repair.stopped ? "unfinished" : "fails";
}

std::string repairInWords(const Repair& repair) {
  std::string text;
  for (const auto& [path, ranges] : repair.repaired) {
    text += printable(fmt::format("repaired {} in {}", counted(ranges, "range"), path)) + '\n';
  }
  text += fmt::format("{} computed again; ", counted(repair.rechecked, "range"));
  if (repair.succeeded()) {
    text += repair.run.finished() ? "the files pass: merge them\n"
                                  : "the files fail no check, but are not finished\n";
  } else {
    text += repair.stopped ? "stopped early: run the same command to go on\n"
                           : "the files STILL FAIL: try another device or --arithmetic\n";
  }
  for (const StoredDevice& device : repair.run.devices) {
    if (device.computedWrongly()) text += printable(onDevice(device, "computed wrongly")) + '\n';
  }
  if (repair.repaired.empty() || !wrongHosts(repair.run).empty()) return text;
  return text + "the wrong ranges join the work of several devices, so no one host can be named\n";
}

Json repairAsJson(const Repair& repair) {
  return {{"schema", 1},
          {"verdict", repairVerdict(repair)},
          {"ranges", repair.rechecked},
          {"repaired", repair.repaired},
          {"wrong_hosts", wrongHosts(repair.run)}};
}

ExitCode reportRepair(const Repair& repair, bool json) {
  const bool fails = !repair.succeeded() && !repair.stopped;
  writeVerdict(json ? jsonLine(repairAsJson(repair)) : repairInWords(repair), fails);
  if (fails) return ExitCode::kWrong;
  return repair.succeeded() ? ExitCode::kDone : ExitCode::kStopped;
}

}  // namespace

ExitCode repairCommand(const Invocation& invocation) {
  const std::vector<Option> known = optionsOfRepair();
  const Arguments arguments(invocation.words, known, Files::kAny);
  if (arguments.has("help")) return printHelp(kRepairHelp, known);
  if (arguments.files().empty()) {
    throw UsageError("repair needs the files of a run, or their folder");
  }
  const Arithmetic arithmetic =
      arguments.value("arithmetic", parseArithmetic).value_or(Arithmetic::kAuto);
  const DeviceRequest devices = readDevices(arguments);
  const bool quiet = arguments.has("quiet");
  StoredRun run;
  prepareOnRankZero([&] {
    run = loadAndWarn(arguments.files(), quiet, Extent::kWholeRun, BadFiles::kList);
    for (const std::string& path : damagedAmong(run.rejected)) {
      writeWarning(printable(path + " is damaged and left out: afterwards, run bbppi plan"));
    }
  });

  ProgressDisplay display(std::cerr, terminalColumns());
  return leadJob(devices, display, quiet, [&](mpi::RunJob& job) {
    const Repair repair = repairFiles(std::move(run), arithmetic, [&](const Request& request) {
      display.restart();
      return job.run(request);
    });
    display.eraseBar();
    return reportRepair(repair, arguments.has("json"));
  });
}

}  // namespace bbp::app
