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
std::string repairCommand(const StoredRun& run, const SuspectFile& suspect) {
  StoredFile file = run.files[suspect.record.file];
  std::string options = suspect.record.second ? " --second" : "";
  if (!suspect.twinOffset) {
    file.auditingAll = true;
  } else if (file.part || file.range) {
    const Share& offset = *suspect.twinOffset;
    options += fmt::format(" --repair {}:{}", offset.sum.hex(), offset.sum.error());
    if (offset.hash) options += fmt::format(":{}", *offset.hash);
  }
  return resumeCommand(run, file, options);
}

}  // namespace

std::string describeRepair(const StoredRun& run) {
  const SumInFiles& sum =
      (selfCheckOf(run.evidence().first) == false ? run.first : run.second).value();
  const Suspects suspects = suspectsOf(run, sum);
  const std::optional<Share> difference = sum.total.twinMinusSum();
  const bool differs = difference && !difference->agreesWith(Share::zero(sum.spec.width));
  std::string text = fmt::format(
      "the self-check failed: the {}sum {}{}", sum.second ? "verifying " : "",
      differs ? "differs from its twin" : "is impossible", describeCulprit({sum.spec, sum.total}));
  if (suspects.holdsCulprit) text += describeRecord(run, suspects.files.front().record);
  text += suspects.files.size() == 1
              ? "; run this command, then merge again:"
              : "; run these commands in turn until one repairs a range, then merge again:";
  for (const SuspectFile& file : suspects.files) text += "\n  " + repairCommand(run, file);
  if (suspects.leftOut == 0) return text;
  return text + fmt::format(
                    "\nthe next merge goes on to the other {}; or run every part's command again "
                    "with --audit 1",
                    counted(suspects.leftOut, "file"));
}

}  // namespace bbp::app
