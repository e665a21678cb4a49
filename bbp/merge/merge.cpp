#include "bbp/merge/merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "bbp/util/text.h"

namespace bbp {
namespace {

std::string namesOf(const Collection& all, const std::vector<std::size_t>& files) {
  constexpr std::size_t kMostNames = 20;
  std::vector<std::string> names;
  for (const std::size_t file : files) names.push_back(all.files[file].path);
  return listed(names, kMostNames);
}

std::optional<WholeSum> addUp(const Collection& all, const CollectedSum& sum, Merged& merged) {
  const Assembly assembly = assemble(sum.spec, sum.pieces);
  merged.repeats += assembly.repeats;
  if (const std::optional<Conflict>& conflict = assembly.conflict) {
    merged.conflict =
        fmt::format("these files disagree about the range {}:{}, so at least one is wrong: {}",
                    conflict->range.low, conflict->range.high, namesOf(all, conflict->files));
  }
  if (assembly.total && !assembly.looseFiles.empty()) {
    merged.warnings.push_back(
        "not needed, and cut where no other file is, so not compared in full: " +
        namesOf(all, assembly.looseFiles));
  }
  if (!assembly.total) return std::nullopt;
  return WholeSum{sum.spec, *assembly.total};
}

// An audit repairs only its own file, but the device may have worked for others.
void warnOfFaultyDevices(const Collection& all, Merged& merged) {
  std::set<std::string> wrongGpus;
  for (const auto& [key, entry] : all.devices) {
    const StoredDevice& device = entry.device;
    if (device.computedWrongly() && !device.info.uuid.empty()) wrongGpus.insert(device.info.uuid);
  }
  for (const auto& [key, entry] : all.devices) {
    const StoredDevice& device = entry.device;
    if (entry.unauditedRecords == 0) continue;
    if (!device.computedWrongly() && !wrongGpus.contains(device.info.uuid)) continue;
    merged.warnings.push_back(fmt::format(
        "an audit found {} on host {} computing wrongly, and other files hold work of it that was "
        "never audited: run their commands again with --audit 1",
        printable(device.info.name + ' ' + device.info.uuid), printable(device.host)));
  }
}

}  // namespace

Merged merge(const Collection& all, int count) {
  Merged merged;
  Evidence& evidence = merged.evidence;
  if (all.first) evidence.first = addUp(all, *all.first, merged);
  if (all.second) evidence.second = addUp(all, *all.second, merged);
  evidence.workRemains = (all.second && !evidence.second) ||
                         std::ranges::any_of(all.files, &CollectedFile::auditingAll);
  merged.certificate = certify(evidence, count);
  warnOfFaultyDevices(all, merged);
  return merged;
}

}  // namespace bbp
