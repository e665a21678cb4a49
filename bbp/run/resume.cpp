#include "bbp/run/resume.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

namespace bbp {
namespace {

std::string extentOf(const std::optional<Part>& part, const std::optional<Range>& range) {
  if (part) return fmt::format("part {}/{}", part->index, part->count);
  return range ? fmt::format("the range {}:{}", range->low, range->high) : "the whole sum";
}

template <class T>
void requireSame(const Request& request, const char* what, const T& stored, const T& asked) {
  if (stored == asked) return;
  throw std::runtime_error(fmt::format("{} belongs to another run: its {} is {}, not {}",
                                       request.checkpoint.value_or(""), what, stored, asked));
}

bool isWideEnough(const RunState& stored, const Request& request) {
  return (!stored.first || stored.first->spec.width >= firstSum(request).spec.width) &&
         (!stored.second || stored.second->spec.width >= verifyingSum(request).spec.width);
}

StoredSum emptySum(Task whole) {
  whole.spec.arithmetic = Arithmetic::kAuto;
  return {whole.spec, whole.range, {}};
}

}  // namespace

Request requestOf(const RunHeader& header) {
  Request request;
  request.position = header.position;
  request.count = header.count;
  request.method = header.method;
  request.formula = header.formula;
  request.hash = header.hash;
  request.drawnPrime = header.drawnPrime;
  return request;
}

Request resumedRequest(Request request, const RunState& stored) {
  request.method = request.method.value_or(stored.method);
  request.formula = request.formula.value_or(stored.formula);
  if (!request.countGiven) request.count = stored.count;
  requireSame(request, "result", nameOfResult(stored.hash), nameOfResult(request.hash));
  if (request.hash) requireSame(request, "length", stored.position - 1, request.position - 1);
  if (request.drawnPrime == 0) request.drawnPrime = stored.drawnPrime;
  requireSame(request, "drawn prime", stored.drawnPrime, request.drawnPrime);
  requireSame(request, "position", stored.position, request.position);
  requireSame(request, "method", name(stored.method), name(*request.method));
  requireSame(request, "formula", name(stored.formula), name(*request.formula));
  requireSame(request, "extent", extentOf(stored.part, stored.range),
              extentOf(request.part, request.range));
  // Fewer digits, or a few more, may come from the same sums.
  if (request.count > stored.count && !isWideEnough(stored, request)) {
    requireSame(request, "count", stored.count, request.count);
  }
  return request;
}

RunState startingState(const Request& request, const std::optional<RunState>& stored) {
  RunState state = stored.value_or(RunState{});
  Request widest = request;
  widest.count = std::max(request.count, stored ? stored->count : 0);
  const Task sum = firstSum(widest);
  state.position = request.position;
  state.count = widest.count;
  state.method = sum.spec.method;
  state.formula = sum.spec.formula;
  state.hash = request.hash;
  state.drawnPrime = request.drawnPrime;
  state.part = request.part;
  state.range = request.range;
  if (state.starts.size() == kMostStarts) state.starts.pop_back();
  state.starts.push_back({BBPPI_VERSION, dateNow()});
  if (!state.first && !request.second) state.first = emptySum(sum);
  if (!state.second && (request.second || request.verify))
    state.second = emptySum(verifyingSum(widest));
  // A new audit of every range trusts no earlier one. An unfinished one goes on where it stopped.
  // Both fill in the twins that an older format lacks.
  const bool isNewAudit = request.audit >= 1 && !std::exchange(state.auditingAll, true);
  for (std::optional<StoredSum>* each : {&state.first, &state.second}) {
    if (!*each || !state.auditingAll) continue;
    for (Record& record : (*each)->records) {
      const bool lacksTwin =
          state.method == Method::kPrime && !record.share.isCoveredByTwin((*each)->spec);
      record.audited = record.audited && !isNewAudit && !lacksTwin;
    }
  }
  return state;
}

}  // namespace bbp
