// bbp/arith against Boost.Multiprecision.
#include <cmath>

#include "app/selftest/checks/awkward_operands.h"
#include "app/selftest/checks/reference.h"
#include "tests/bbp/devices.h"

namespace bbp::test {
namespace {

using selftest::fp64Edges;
using selftest::Kind;
using selftest::montgomeryEdges;

class Arith : public DeviceTest {
 protected:
  void checkModuli(Kind kind) {
    const auto cases = operands_.forModuli(kind);
    EXPECT_EQ(modularMismatch(cases, runRoutinesOn(GetParam(), cases)), std::nullopt);
  }

  selftest::AwkwardOperands operands_{314159};
};

TEST_P(Arith, WideProducts) {
  const auto cases = operands_.forWideProducts();
  EXPECT_EQ(wideMismatch(cases, runRoutinesOn(GetParam(), cases)), std::nullopt);
}

TEST_P(Arith, Doubles) { checkModuli(Kind::kFp64); }

TEST_P(Arith, Montgomery) {
  for (const Kind kind : {Kind::kHalves, Kind::kFolded, Kind::kSigned, Kind::kWide, Kind::kNarrow})
    checkModuli(kind);
}

BBP_ON_EACH_DEVICE(Arith);

// docs/method.md quotes these.
TEST(Ladder, WindowsEndWhereTheManualSays) {
  const auto expectBits = [](const std::vector<u64>& edges, const std::vector<double>& bits) {
    ASSERT_EQ(edges.size(), bits.size());
    for (std::size_t i = 0; i < bits.size(); ++i) {
      EXPECT_NEAR(std::log2(static_cast<double>(edges[i])), bits[i], 0.05);
    }
  };
  expectBits(fp64Edges(Rounding::kByInstruction), {43.0, 46.9, 48.7});
  expectBits(fp64Edges(Rounding::kByAddition), {36.6, 44.6, 48.6});
  expectBits(montgomeryEdges(Kind::kHalves), {44.6, 47.0});
  expectBits(montgomeryEdges(Kind::kFolded), {58.0, 62.0});
  expectBits(montgomeryEdges(Kind::kSigned), {56.0, 59.5, 60.9});
  expectBits(montgomeryEdges(Kind::kWide), {47.0, 55.0, 58.6, 60.0});
}

}  // namespace
}  // namespace bbp::test
