#include "app/merge/repair_report.h"

#include <fmt/format.h>

#include "app/digits/report.h"
#include "app/merge/shell_commands.h"
#include "bbp/devices/describe.h"
#include "bbp/merge/suspects.h"
#include "bbp/util/text.h"

namespace bbp::app {
namespace {

std::string describeRecord(const StoredRun& run, const FileRecord& record) {
  std::string where = fmt::format("its range {}:{}", record.range.low, record.range.high);
  if (record.device != kSeveralDevices) where = onDevice(run.devices[record.device], where);
  return printable(fmt::format(" in {} ({})", run.files[record.file].path, where));
}

// A whole run needs no option to repair itself.
std::string commandForFile(const StoredRun& run, const Suspect& suspect) {
  StoredFile file = run.files[suspect.record.file];
  std::string options = suspect.record.second ? " --second" : "";
  const std::optional<Share> offset = twinOffsetOf(run, suspect);
  if (!offset) {
    file.auditingAll = true;
  } else if (file.part || file.range) {
    options += fmt::format(" --repair {}:{}", offset->sum.hex(), offset->sum.error());
    if (offset->hash) options += fmt::format(":{}", *offset->hash);
  }
  return resumeCommand(run, file, options);
}

std::string describeSelfCheck(const StoredRun& run, const SumInFiles& sum) {
  const std::optional<Share> difference = sum.total.twinMinusSum();
  const bool differs = difference && !difference->agreesWith(Share::zero(sum.spec.width));
  std::string text = fmt::format(
      "the self-check failed: the {}sum {}{}", sum.second ? "verifying " : "",
      differs ? "differs from its twin" : "is impossible", describeCulprit({sum.spec, sum.total}));
  const Suspect likeliest = suspectsOf(run).at(0);
  if (likeliest.holdsCulprit()) text += describeRecord(run, likeliest.record);
  // If it has been computed twice already, the fault may well be a multiple in another file.
  if (!likeliest.holdsCulprit() || likeliest.suspicion.audited) return text + adviceOnRepair(run);
  return text + "; run this command, then merge again:\n  " + commandForFile(run, likeliest);
}

}  // namespace

std::optional<std::string> describeFailedCheck(const StoredRun& run) {
  if (const auto text = run.conflict()) return *text + adviceOnRepair(run);
  if (const SumInFiles* sum = sumFailingSelfCheck(run)) return describeSelfCheck(run, *sum);
  if (run.certificate().verified != false) return std::nullopt;
  return "verification failed: the two formulas disagree" + adviceOnRepair(run);
}

std::string adviceOnRepair(const StoredRun& run) {
  return "; this command finds the wrong part, mends it and names its host:\n  bbppi repair" +
         sourcesOf(run);
}

}  // namespace bbp::app
