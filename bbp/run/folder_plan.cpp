#include "bbp/run/folder_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <set>
#include <stdexcept>

#include "bbp/checkpoint/checkpoint.h"
#include "bbp/checkpoint/format.h"
#include "bbp/checkpoint/framing.h"
#include "bbp/merge/missing_work.h"
#include "bbp/plan/cost_model.h"
#include "bbp/plan/even_cut.h"
#include "bbp/run/resume.h"

namespace bbp {
namespace {

// `missing` includes the gaps that other files are to fill.
PlannedSum plannedSum(const SumSpec& spec, bool second, const std::vector<Range>& toCut,
                      const std::vector<Range>& missing, std::uint32_t parts) {
  const CostModel model(spec);
  const double whole = model.cost(wholeRange(spec));
  PlannedSum sum{spec, second, cutEvenly(spec, toCut, parts)};
  for (const Range range : sum.ranges)
    sum.dearest = std::max(sum.dearest, model.cost(range) / whole);
  for (const Range gap : missing) sum.missing += model.cost(gap) / whole;
  return sum;
}

PlannedSum plannedWhole(const SumSpec& spec, bool second, std::uint32_t parts) {
  return plannedSum(spec, second, {wholeRange(spec)}, {wholeRange(spec)}, parts);
}

RunState fileWith(RunHeader header, const StoredSum& sum, bool second) {
  header.part.reset();
  header.range = sum.range;
  return {header, second ? std::nullopt : std::optional(sum),
          second ? std::optional(sum) : std::nullopt};
}

// From the first record to the last. Gaps between them stay the file's own: they are the units
// that its devices held when it was saved.
Range workedRange(const StoredSum& sum) {
  return sum.records.empty() ? Range{}
                             : Range{sum.records.front().range.low, sum.records.back().range.high};
}

// Nothing if a run holds the file.
std::optional<RunState> stateIfIdle(const std::string& path) {
  try {
    const FileLock lock(followLinks(path));
    return loadState(path).state;
  } catch (const FileInUse&) {
    return std::nullopt;
  }
}

// The first of PATH.damaged, PATH.2.damaged, ... that is free.
void setAside(const std::string& path) {
  std::string name = path + kDamagedEnding;
  for (int i = 2; std::filesystem::exists(name); ++i) {
    name = fmt::format("{}.{}{}", path, i, kDamagedEnding);
  }
  if (std::filesystem::exists(path)) std::filesystem::rename(path, name);
}

// A file of that name can only be for the same range, or be no checkpoint.
void addFile(const std::string& path, const RunState& state) {
  try {
    loadState(path);
    return;
  } catch (const BadFile& bad) {
    if (bad.flaw() == Flaw::kUnreadable || bad.flaw() == Flaw::kNewer) throw;
  }
  setAside(path);
  replaceFile(path, formatState(state));
}

bool holdsNothing(const std::string& path) {
  if (!isIntact(path)) return false;
  const RunState state = readState(path);
  return (!state.first || state.first->records.empty()) &&
         (!state.second || state.second->records.empty()) &&
         std::ranges::none_of(state.devices, &StoredDevice::computedWrongly);
}

void cutBack(const FolderPlan& plan, const std::string& path) {
  Checkpoint file(path, {});
  if (!file.found()) return;
  const RunState& state = *file.found();
  std::vector<RunState> kept;
  for (const bool second : {false, true}) {
    std::optional<StoredSum> sum = second ? state.second : state.first;
    if (!sum || sum->records.empty()) continue;
    sum->range = workedRange(*sum);
    kept.push_back(fileWith(state, *sum, second));
    kept.back().secondPlanned = plan.header.secondPlanned;
  }
  // A file has one range, so the work on a second sum moves to a file of its own.
  if (kept.size() == 2) {
    const std::string name = plan.pathOf(plan.sums.back(), kept.back().range.value());
    if (std::filesystem::exists(name)) return;
    kept.back().seconds = 0;
    addFile(name, kept.back());
  }
  if (!kept.empty()) return file.save(kept.front());
  const std::array both{followLinks(path) + kPreviousEnding, path};
  // Left alone, a damaged one of the two would hold up every merge.
  for (const std::string& each : both) {
    if (!isIntact(each)) setAside(each);
  }
  for (const std::string& each : both) {
    if (holdsNothing(each)) std::filesystem::remove(each);
  }
}

}  // namespace

std::string FolderPlan::pathOf(const PlannedSum& sum, Range range) const {
  const std::size_t digits = std::to_string(wholeRange(sum.spec).high).size();
  return std::filesystem::path(folder) / fmt::format("{0}-{1:0{3}}-{2:0{3}}.ckpt",
                                                     sum.second ? "second" : "first", range.low,
                                                     range.high, digits);
}

Request FolderPlan::request() const {
  Request request = requestOf(header);
  request.verify = sums.size() > 1;
  return request;
}

FolderPlan newPlan(const std::string& folder, const Request& request, std::uint32_t parts) {
  const RunState state = startingState(request, std::nullopt);
  FolderPlan plan{folder, state, {plannedWhole(state.first.value().spec, false, parts)},
                  {},     {},    {}};
  if (state.second) plan.sums.push_back(plannedWhole(state.second->spec, true, parts));
  plan.header.starts.clear();
  plan.header.secondPlanned = request.verify;
  return plan;
}

FolderPlan planOfRest(const std::string& folder, const StoredRun& run, const Request& request,
                      std::uint32_t parts) {
  RunState stored{run, StoredSum{run.first.value().spec, {}, {}}, {}};
  if (run.second) stored.second = StoredSum{run.second->spec, {}, {}};
  Request asked = request;
  asked.checkpoint = folder;  // for the message
  resumedRequest(asked, stored);

  FolderPlan plan{folder, run, {}, {}, {}, {}};
  plan.header.starts.clear();
  plan.header.devices.clear();
  plan.header.auditingAll = false;
  plan.header.seconds = 0;
  plan.header.secondPlanned = request.verify || run.second;
  std::set<std::string> superseded;
  std::set<std::string> inUse;
  for (const SumInFiles* original : run.sums()) {
    SumInFiles sum = *original;  // as it will be when the files are cut back
    for (FileCoverage& coverage : sum.coverages) {
      if (coverage.finished) continue;
      const std::string& path = run.files[coverage.file].path;
      const std::optional<RunState> state = stateIfIdle(path);
      (state ? superseded : inUse).insert(path);
      if (!state) continue;
      const StoredSum& own = (sum.second ? state->second : state->first).value();
      coverage.range = workedRange(own);
      coverage.finished = own.records.empty();
    }
    plan.sums.push_back(plannedSum(sum.spec, sum.second, missingWorkOf(sum).gaps, sum.gaps, parts));
  }
  if (request.verify && !run.second) {
    plan.sums.push_back(plannedWhole(verifyingSpec(run.first->spec, run.count), true, parts));
  }
  plan.superseded.assign(superseded.begin(), superseded.end());
  plan.inUse.assign(inUse.begin(), inUse.end());
  return plan;
}

void writePlan(const FolderPlan& plan) {
  std::error_code error;
  std::filesystem::create_directories(plan.folder, error);
  if (error) throw std::system_error(error, "cannot make the folder " + plan.folder);
  for (const std::string& path : plan.damaged) {
    setAside(path);
    setAside(followLinks(path) + kPreviousEnding);
  }
  std::set<std::string> planned;
  for (const PlannedSum& sum : plan.sums) {
    for (const Range range : sum.ranges) {
      addFile(*planned.insert(plan.pathOf(sum, range)).first,
              fileWith(plan.header, {sum.spec, range, {}}, sum.second));
    }
  }
  for (const std::string& path : plan.superseded) {
    try {
      if (!planned.contains(path)) cutBack(plan, path);
    } catch (const FileInUse&) {
      continue;  // a run has started on it meanwhile, and a merge takes the overlap
    }
  }
}

}  // namespace bbp
