// Runs on the real CPU back end, with faults injected on the way out of it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "bbp/cpu/cpu_backend.h"
#include "bbp/run/request.h"
#include "bbp/run/run.h"
#include "tests/support/fake_backend.h"

namespace bbp::test {
namespace {

using FaultyShare = std::function<Share(Backend& cpu, const SumSpec& spec, Range range)>;

Share honest(Backend& cpu, const SumSpec& spec, Range range) {
  return cpu.compute(spec, range, {}).value();
}

Result runWith(const FaultyShare& fault, const Request& request, const Observer& observer = {}) {
  const std::unique_ptr<Backend> cpu = makeCpuBackend(1);
  const Compute compute = [&](const SumSpec& spec, Range range, const std::stop_token& /*stop*/) {
    return fault(*cpu, spec, range);
  };
  std::vector<std::unique_ptr<Backend>> backends;
  backends.push_back(makeBackend(cpu->info(), compute));
  return runLocally(request, std::move(backends), observer);
}

Request verifiedAt(std::uint64_t position, Method method = Method::kPrime) {
  Request request;
  request.position = position;
  request.method = method;
  request.verify = true;
  return request;
}

// Adds 2^-bit to the first sum and its twin.
FaultyShare flipping(int bit, std::uint64_t position) {
  return [=](Backend& cpu, const SumSpec& spec, Range range) {
    Share share = honest(cpu, spec, range);
    if (spec.position == position && range.low == 0) shiftBoth(share, singleBit(bit, spec.width));
    return share;
  };
}

void expectWidened(std::uint64_t position, const std::string& digits) {
  Request request;
  request.position = position;
  request.guardBits = -12;
  std::vector<std::string> warnings;
  Observer observer;
  observer.warning = [&](const std::string& text) { warnings.push_back(text); };
  const Result result = runWith(honest, request, observer);
  EXPECT_EQ(result.digits, digits);
  EXPECT_GT(result.spec.width, firstSum(request).spec.width);
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("cannot certify")));
}

TEST(Certify, WidensWhenSixFsFollow) { expectWidened(2442985, "EEFADDA102E7D70B7F63DA81D2A26E76"); }

TEST(Certify, WidensWhenSixZerosFollow) {
  expectWidened(15303782, "F8FC4ECAB83C166E165A1D8FBA25495F");
}

TEST(Verify, PassesAnHonestRun) {
  for (const Method method : {Method::kPrime, Method::kTerm}) {
    for (const std::uint64_t position : {1U, 2U, 6U, 7U, 381U, 65537U}) {
      EXPECT_EQ(runWith(honest, verifiedAt(position, method)).verified, true) << position;
    }
  }
}

// Both sums lose it, which a second run with the same formula would not notice.
TEST(Verify, CatchesADroppedPrime) {
  for (const std::uint64_t prime : {3U, 1009U, 10007U}) {
    const FaultyShare dropping = [=](Backend& cpu, const SumSpec& spec, Range range) {
      if (!range.contains(prime)) return honest(cpu, spec, range);
      Share share = honest(cpu, spec, {range.low, prime});
      share += honest(cpu, spec, {prime + 1, range.high});
      share.twin.reset();  // or the self-check would end the run first
      return share;
    };
    const Result result = runWith(dropping, verifiedAt(65537));
    EXPECT_NE(result.digits, "30043414C9267212D7FB8A3FFC7C7002") << prime;
    EXPECT_EQ(result.verified, false) << prime;
  }
}

TEST(Verify, CatchesAFlippedLeadingOrLastBit) {
  for (const int bit : {1, 128}) {
    EXPECT_EQ(runWith(flipping(bit, 65537), verifiedAt(65537)).verified, false) << bit;
  }
}

}  // namespace
}  // namespace bbp::test
