#include "bbp/checkpoint/state.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>
#include <iterator>
#include <stdexcept>

#include "bbp/arith/mersenne.h"
#include "bbp/sieve/host_primes.h"

namespace bbp {
namespace {

constexpr std::uint64_t kVerifyingDigitsBack = 5;
constexpr std::uint64_t kMostDigitsBack = 16;
constexpr double kMostSeconds = 1e15;

void require(bool holds, const char* otherwise) {
  if (!holds) throw std::invalid_argument(otherwise);
}

void checkInterval(const Interval& interval, int width, std::uint64_t& errorSoFar) {
  require(interval.width() == width, "a record has another width than its sum");
  require(!__builtin_add_overflow(errorSoFar, interval.error(), &errorSoFar),
          "the error bounds add up to more than 2^64");
}

void checkRecords(const StoredSum& sum, std::size_t devices) {
  require(sum.records.size() <= mostRecordsInFile(sum.spec.width), "a sum has too many records");
  std::uint64_t reached = sum.range.low;
  std::uint64_t error = 0;
  for (const Record& record : sum.records) {
    require(!record.range.empty(), "a record's range is empty");
    require(record.range.low >= sum.range.low && record.range.high <= sum.range.high,
            "a record lies outside its sum's range");
    require(record.range.low >= reached, "records overlap or are out of order");
    require(record.device < devices || record.device == kSeveralDevices,
            "a record names a device that is not listed");
    checkInterval(record.share.sum, sum.spec.width, error);
    if (record.share.twin) {
      require(sum.spec.method == Method::kPrime, "a record by term has a twin");
      checkInterval(*record.share.twin, sum.spec.width, error);
    }
    require(!sum.spec.hash || record.share.hash.value_or(kHashModulus) < kHashModulus,
            "a record's hash is missing or out of bounds");
    require(record.share.twinHash.value_or(0) < kHashModulus, "a twin's hash is out of bounds");
    require(sum.spec.drawnPrime == 0 ||
                (record.share.drawn && record.share.drawn->value < sum.spec.drawnPrime),
            "a record's hash modulo the drawn prime is missing or out of bounds");
    reached = record.range.high;
  }
}

void checkSum(const RunState& state, const StoredSum& sum) {
  require(sum.spec.method == state.method && sum.spec.arithmetic == Arithmetic::kAuto,
          "a sum has another method or arithmetic than the run");
  require(sum.spec.hash == state.hash, "only one of a sum and its run has a hash");
  require(sum.spec.drawnPrime == state.drawnPrime, "a sum has another drawn prime than its run");
  checkSpec(sum.spec, sum.range);
  require(sum.range == rangeAskedFor(sum.spec, state.part, state.range),
          "a sum's range is not the one asked for");
  checkRecords(sum, state.devices.size());
}

void checkRun(const RunState& state) {
  checkSpec({.position = state.position}, {});
  require(state.count >= 1 && state.count <= kMostDigitsOfRun, "the count is out of bounds");
  require(!(state.part && state.range), "there is both a part and a range");
  require(state.seconds >= 0 && state.seconds <= kMostSeconds, "the time is out of bounds");
  require(state.devices.size() <= kMostDevices, "there are too many devices");
  require(state.starts.size() <= kMostStarts, "there are too many starts");
  require(state.drawnPrime == 0 ||
              (kDrawnPrimes.contains(state.drawnPrime) && isPrime(state.drawnPrime)),
          "the drawn prime is out of bounds, or no prime");
  require(state.first || state.second, "there is no sum");
}

}  // namespace

void Record::join(const Record& next) {
  range.high = next.range.high;
  share += next.share;
  audited = audited && next.audited;
  if (device != next.device) device = kSeveralDevices;
}

std::vector<Range> StoredSum::gaps() const {
  std::vector<Range> found;
  std::uint64_t reached = range.low;
  for (const Record& record : records) {
    if (reached < record.range.low) found.push_back({reached, record.range.low});
    reached = record.range.high;
  }
  if (reached < range.high) found.push_back({reached, range.high});
  return found;
}

Share StoredSum::total() const {
  Share sum = Share::zero(spec.width);
  for (const Record& record : records) sum += record.share;
  return sum;
}

std::vector<Record> RunState::owedRechecks(const StoredSum& sum) const {
  const auto isCovered = [&](const Record& record) {
    return record.share.isCoveredByTwin(sum.spec);
  };
  const bool covered = std::ranges::all_of(sum.records, isCovered);
  const auto isDistrusted = [&](const StoredDevice& device) {
    return device.evadedTwin || (!covered && device.computedWrongly());
  };
  const bool anyIsDistrusted = std::ranges::any_of(devices, isDistrusted);
  std::vector<Record> owed;
  std::ranges::copy_if(sum.records, std::back_inserter(owed), [&](const Record& record) {
    if (record.audited || auditingAll) return !record.audited;
    return record.device == kSeveralDevices ? anyIsDistrusted
                                            : isDistrusted(devices[record.device]);
  });
  return owed;
}

bool RunState::auditOwed() const {
  return auditingAll || (first && !owedRechecks(*first).empty()) ||
         (second && !owedRechecks(*second).empty());
}

bool RunState::finished() const {
  return !auditOwed() && (!first || first->finished()) && (!second || second->finished());
}

SumSpec verifyingSpec(SumSpec first, int count, int guardBits) {
  SumSpec spec = first;
  const std::uint64_t back = std::min(kVerifyingDigitsBack, spec.position - 1);
  spec.position -= back;
  spec.formula = otherFormula(spec.formula);
  // This sum is never widened, and a narrow guard would make it agree with wrong last digits.
  spec.width = widthFor(spec, count + static_cast<int>(back), std::max(guardBits, kGuardBits));
  return spec;
}

std::string dateNow() { return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))); }

void checkInvariants(const RunState& state) {
  checkRun(state);
  if (state.first) {
    const SumSpec& spec = state.first->spec;
    require(spec.position == state.position && spec.formula == state.formula,
            "the first sum is not that of the run");
    checkSum(state, *state.first);
  }
  if (state.second) {
    const SumSpec& spec = state.second->spec;
    require(spec.position <= state.position && state.position - spec.position <= kMostDigitsBack &&
                spec.formula == otherFormula(state.formula),
            "the second sum does not verify the run");
    checkSum(state, *state.second);
  }
}

}  // namespace bbp
