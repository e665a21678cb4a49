#include <gmock/gmock.h>

#include "app/estimate/report.h"
#include "bbp/plan/memory.h"

namespace bbp::app {
namespace {

using testing::AllOf;
using testing::HasSubstr;

DeviceInfo gpu() { return {DeviceKind::kGpu, "NVIDIA H200", "GPU-a"}; }
DeviceInfo cpu(int threads) { return {DeviceKind::kCpu, "Xeon", "", threads}; }

TEST(MemoryNeed, OfAGpuGrowsOnlyFarOutAndByPrime) {
  const auto bytes = [](std::uint64_t position, Method method) {
    return memoryNeed({position, method}, gpu()).gpuBytes;
  };
  EXPECT_EQ(bytes(1'000'000'000'000, Method::kPrime), bytes(1000, Method::kPrime));
  EXPECT_GT(bytes(kMaxPosition, Method::kPrime), bytes(1000, Method::kPrime));
  EXPECT_EQ(bytes(kMaxPosition, Method::kTerm), bytes(1000, Method::kTerm));
  EXPECT_LT(bytes(1000, Method::kTerm), bytes(1000, Method::kPrime));
}

TEST(MemoryNeed, OfACpuGrowsWithItsThreadsByPrimeOnly) {
  const auto bytes = [](Method method, int threads) {
    return memoryNeed({kMaxPosition, method}, cpu(threads)).hostBytes;
  };
  // Each thread lists the 80 million primes up to the root of 8e18 / 3.
  EXPECT_GT(bytes(Method::kPrime, 4),
            bytes(Method::kPrime, 3) + 80'000'000 * sizeof(std::uint32_t));
  EXPECT_EQ(bytes(Method::kTerm, 4), bytes(Method::kTerm, 3));
  EXPECT_EQ(memoryNeed({}, cpu(4)).gpuBytes, 0U);
}

TEST(EstimateReport, SharesTheTimeAmongTheDevices) {
  const Estimate estimate{{}, true, gpu(), 8, 8 * 7200.0, {150 << 20, 2048U << 20}};
  EXPECT_THAT(estimateInWords(estimate),
              AllOf(HasSubstr("8 GPUs (NVIDIA H200)"), HasSubstr("2.0 GiB on each GPU"),
                    HasSubstr("about 2 h 00 min, with the audit and the verifying run")));
  EXPECT_THAT(estimateAsJson(estimate).dump(),
              HasSubstr(R"("device_count":8,"seconds":7200.0,"device_seconds":57600.0)"));
}

}  // namespace
}  // namespace bbp::app
