#include "bbp/run/run_ledgers.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>
#include <stdexcept>
#include <string>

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

Ledger restored(const StoredSum& sum, Arithmetic arithmetic, bool keepsAudits) {
  Task whole{sum.spec, sum.range};
  whole.spec.arithmetic = arithmetic;
  Ledger ledger(whole);
  for (Record record : sum.records) {
    record.audited = record.audited && keepsAudits;
    ledger.add(std::move(record));
  }
  return ledger;
}

StoredSum stored(const Ledger& ledger) {
  StoredSum sum = ledger.stored();
  sum.spec.arithmetic = Arithmetic::kAuto;
  return sum;
}

// A GPU is known by its UUID, since its host name and rank may change between starts.
bool isSame(const StoredDevice& known, const StoredDevice& device) {
  if (known.info.kind != device.info.kind || known.info.uuid != device.info.uuid) return false;
  return !device.info.uuid.empty() || (known.host == device.host && known.rank == device.rank &&
                                       known.info.name == device.info.name);
}

}  // namespace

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

RunLedgers::RunLedgers(const Request& request, const std::optional<RunState>& stored) {
  if (stored) {
    header_ = *stored;
    header_.first = header_.second = std::nullopt;
    // A new audit of every range trusts no earlier one. An unfinished one goes on where it stopped.
    const bool keepsAudits = stored->auditingAll || request.audit.value_or(0) < 1;
    if (stored->first) first = restored(*stored->first, request.arithmetic, keepsAudits);
    if (stored->second) second = restored(*stored->second, request.arithmetic, keepsAudits);
  }
  Request widest = request;
  widest.count = std::max(request.count, stored ? stored->count : 0);
  const Task sum = firstSum(widest);
  header_.position = request.position;
  header_.count = widest.count;
  header_.method = sum.spec.method;
  header_.formula = sum.spec.formula;
  header_.hash = request.hash;
  header_.drawnPrime = request.drawnPrime;
  header_.part = request.part;
  header_.range = request.range;
  if (header_.starts.size() == kMostStarts) header_.starts.pop_back();
  header_.starts.push_back(
      {BBPPI_VERSION, fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))});
  if (request.audit >= 1) header_.auditingAll = true;
  if (!first && !request.second) first.emplace(sum);
  if (!second && (request.second || request.verify)) second.emplace(verifyingSum(widest));
  isRegistered_.resize(header_.devices.size());
}

WorkerInfo RunLedgers::registerWorker(const WorkerReport& worker) {
  const StoredDevice device{worker};
  std::vector<StoredDevice>& devices = header_.devices;
  DeviceId id = 0;
  while (id < devices.size() && (isRegistered_[id] || !isSame(devices[id], device))) ++id;
  if (id == devices.size()) devices.push_back(device);
  isRegistered_.resize(devices.size());
  isRegistered_[id] = true;
  return {worker.info, id, devices[id].computedWrongly};
}

void RunLedgers::noteWrongResult(DeviceId device) {
  if (device != kSeveralDevices) header_.devices.at(device).computedWrongly = true;
  needsSave_ = true;
}

void RunLedgers::markFaulty(DeviceId device) {
  noteWrongResult(device);
  if (first) first->removeWorkOf(device);
  if (second) second->removeWorkOf(device);
}

void RunLedgers::setAuditingAll(bool all) {
  needsSave_ |= std::exchange(header_.auditingAll, all) != all;
}

void RunLedgers::setInDoubt(bool doubt) { needsSave_ |= std::exchange(inDoubt_, doubt) != doubt; }

RunState RunLedgers::state(double secondsOfThisStart) const {
  RunState state = header_;
  state.auditingAll = state.auditingAll || inDoubt_;
  state.seconds += secondsOfThisStart;
  if (first) state.first = stored(*first);
  if (second) state.second = stored(*second);
  return state;
}

}  // namespace bbp
