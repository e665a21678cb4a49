#include "app/merge/repair_report.h"

#include <fmt/format.h>

#include "app/digits/report.h"
#include "app/merge/shell_commands.h"
#include "bbp/devices/describe.h"
#include "bbp/merge/suspects.h"
#include "bbp/util/text.h"

namespace bbp::app {
namespace {

std::string describeRecord(const SuspectRecord& record, const CollectedFile& file) {
  const std::string range = fmt::format("its range {}:{}", record.range.low, record.range.high);
  return printable(fmt::format(" in {} ({})", file.path,
                               record.device ? onDevice(*record.device, range) : range));
}

// A whole run needs no option to repair itself.
std::string repairCommand(const Collection& all, const SuspectFile& suspect, bool second) {
  CollectedFile file = all.files[suspect.file];
  std::string options = second ? " --second" : "";
  if (!suspect.twinOffset) {
    file.auditingAll = true;
  } else if (file.part || file.range) {
    options +=
        fmt::format(" --repair {}:{}", suspect.twinOffset->hex(), suspect.twinOffset->error());
  }
  return resumeCommand(all, file, options);
}

}  // namespace

std::string describeRepair(const Collection& all, const Evidence& evidence) {
  const bool second = selfCheckOf(evidence.first) != false;
  const WholeSum& total = (second ? evidence.second : evidence.first).value();
  const Suspects suspects = suspectsOf(all, second ? &RunState::second : &RunState::first, total);
  std::string text = fmt::format("the self-check failed: the {}sum differs from its twin{}",
                                 second ? "verifying " : "", describeCulprit(total));
  if (suspects.record)
    text += describeRecord(*suspects.record, all.files[suspects.files.front().file]);
  text += suspects.files.size() == 1
              ? "; run this command, then merge again:"
              : "; run these commands in turn until one repairs a range, then merge again:";
  for (const SuspectFile& file : suspects.files) text += "\n  " + repairCommand(all, file, second);
  if (suspects.leftOut == 0) return text;
  return text + fmt::format(
                    "\nthe next merge goes on to the other {}; or run every part's command again "
                    "with --audit 1",
                    counted(suspects.leftOut, "file"));
}

}  // namespace bbp::app
