#include "bbp/run/repair.h"

#include <set>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "bbp/merge/suspects.h"
#include "bbp/run/resume.h"

namespace bbp {
namespace {

// With the twin's help the run ends at the fault. Without, it audits the whole file.
Request requestFor(const StoredRun& run, const Suspect& suspect) {
  const StoredFile& file = run.files[suspect.record.file];
  Request request = requestOf(run);
  request.count = file.count;
  request.part = file.part;
  request.range = file.range;
  request.second = suspect.record.second;
  request.checkpoint = file.path;
  const std::optional<Share> offset = twinOffsetOf(run, suspect);
  if (!offset) request.audit = 1;
  if (file.part || file.range) request.repair = offset;
  return request;
}

}  // namespace

Repair repairFiles(StoredRun run, Arithmetic arithmetic,
                   const std::function<Result(const Request&)>& compute) {
  Repair repair{std::move(run), {}};
  std::set<std::tuple<std::string, bool, bool>> tried;  // file, second sum, and whole audit
  for (bool goOn = true; goOn && !repair.stopped && !repair.succeeded();) {
    goOn = false;
    for (const Suspect& suspect : suspectsOf(repair.run)) {
      Request request = requestFor(repair.run, suspect);
      request.arithmetic = arithmetic;
      const std::string& path = request.checkpoint.value();
      const bool audits = request.audit.has_value();
      if (!tried.emplace(path, request.second && !audits, audits).second) continue;
      const Result result = compute(request);
      if (result.unsaved) throw std::runtime_error(*result.unsaved);
      goOn = true;
      repair.rechecked += result.rangesAudited;
      repair.stopped = result.stopped;
      if (result.rangesRepaired > 0) repair.repaired[path] += result.rangesRepaired;
      if (result.stopped || result.rangesRepaired > 0) break;  // the suspects are others now
    }
    repair.run = loadStoredRun(repair.run.sources, Extent::kWholeRun, BadFiles::kList);
  }
  return repair;
}

}  // namespace bbp
