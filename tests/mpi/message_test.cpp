#include "mpi/message.h"

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <vector>

#include "bbp/arith/mersenne.h"

namespace bbp::test {
namespace {

std::optional<Share> shareIn(const std::vector<std::uint8_t>& bytes) {
  try {
    return std::get<Answer>(mpi::decode(bytes)).share;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

TEST(Message, NoFlippedBitChangesAHashUnnoticed) {
  Answer answer{};
  answer.share = {
      Interval::fromHex("243F6A8885A308D313198A2E", 5).value(), 7,
      Interval::fromHex("A4093822299F31D0082EFA98", 9),         1'847'535'796'950'974'124,
      Residue{123'456'789'012'345'678, kDrawnPrimes.low + 1},   987'654'321'987'654'321};
  const Share& sent = answer.share;
  const std::vector<std::uint8_t> bytes = mpi::encode(answer);
  ASSERT_EQ(shareIn(bytes), sent);
  int leftToTwin = 0;
  for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
    std::vector<std::uint8_t> damaged = bytes;
    damaged[bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
    const std::optional<Share> got = shareIn(damaged);
    if (!got) continue;
    EXPECT_EQ(got->drawn, sent.drawn) << bit;
    if (got->hash == sent.hash && got->twinHash == sent.twinHash) continue;
    EXPECT_LT(got->hash.value(), kHashModulus);
    EXPECT_LT(got->twinHash.value(), kHashModulus);
    EXPECT_FALSE(got->twinMinusSum().value().agreesWith(sent.twinMinusSum().value())) << bit;
    ++leftToTwin;
  }
  EXPECT_GE(leftToTwin, 2 * 64);
}

}  // namespace
}  // namespace bbp::test
