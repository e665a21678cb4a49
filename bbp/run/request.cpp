#include "bbp/run/request.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <stdexcept>

#include "bbp/checkpoint/state.h"
#include "bbp/sieve/host_primes.h"

namespace bbp {
namespace {

Task requestedExtent(const Request& request, const SumSpec& spec) {
  return {spec, rangeAskedFor(spec, request.part, request.range)};
}

SumSpec firstSpec(const Request& request) {
  const Method method = request.method.value_or(Method::kPrime);
  SumSpec spec{request.position, method, request.formula.value_or(kFastestFormula),
               request.arithmetic};
  spec.hash = request.hash;
  spec.drawnPrime = request.drawnPrime;
  spec.width = widthFor(spec, request.count, request.guardBits);
  return spec;
}

void checkExtent(const Request& request) {
  if (request.verify && !request.wantsDigits()) {
    throw std::invalid_argument("only a whole run can be verified");
  }
  if (request.repair && !request.part && !request.range) {
    throw std::invalid_argument("--repair is for a part or a range: a whole run repairs itself");
  }
  if (!request.part) return;
  if (request.range) throw std::invalid_argument("a run is a part or a range, not both");
  checkPart(*request.part);
}

void checkVerifyingSum(const Request& request) {
  const Task sum = verifyingSum(request);
  try {
    checkSpec(sum.spec, sum.range);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(fmt::format("cannot verify: {}", error.what()));
  }
}

}  // namespace

std::optional<std::string> Result::failedCheck() const {
  if (disputed)
    return "an audit found a range with differing results, and could not tell which is right";
  if (selfCheck == false)
    return "the sum differs from its twin or is impossible, although every range was computed "
           "again";
  if (verified == false) return "the two formulas disagree, so at least one run is wrong";
  return std::nullopt;
}

std::uint64_t drawPrime() {
  std::random_device source;
  std::uniform_int_distribution<std::uint64_t> numbers(kDrawnPrimes.low, kDrawnPrimes.high - 1);
  for (;;) {
    if (const std::uint64_t number = numbers(source) | 1; isPrime(number)) return number;
  }
}

void checkRequest(const Request& request) {
  if (request.count < 1 || request.count > kMostDigitsOfRun) {
    throw std::invalid_argument(
        fmt::format("a count of {} is not between 1 and {}", request.count, kMostDigitsOfRun));
  }
  // Widths and ranges mean nothing for a position that is out of bounds.
  checkSpec({.position = request.position}, {});
  checkExtent(request);
  if (const double audit = request.audit.value_or(0); !(audit >= 0 && audit <= 1)) {
    throw std::invalid_argument(fmt::format("an audit of {} is not between 0 and 1", audit));
  }
  if (!request.second) checkSpec(firstSpec(request), firstSum(request).range);
  if (request.verify || request.second) checkVerifyingSum(request);
}

Task firstSum(const Request& request) { return requestedExtent(request, firstSpec(request)); }

std::optional<Task> widerSum(const Request& request, const SumSpec& narrow) {
  if (narrow.width >= kMaxWidth) return std::nullopt;
  // One more limb is almost always enough. If not, doubling the extra width keeps attempts few.
  const int usualWidth = widthFor(narrow, request.count);
  const int step = std::max(kLimbBits, narrow.width - usualWidth);
  SumSpec spec = narrow;
  spec.width = std::min(kMaxWidth, std::max(usualWidth, narrow.width + step));
  return Task{spec, wholeRange(spec)};
}

Task verifyingSum(const Request& request) {
  return requestedExtent(request,
                         verifyingSpec(firstSpec(request), request.count, request.guardBits));
}

}  // namespace bbp
