#include "bbp/util/memory.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <stdexcept>
#include <string>

#include "bbp/decimal/check.h"

namespace bbp::decimal {
namespace {

std::uint64_t availableWith(std::map<std::string, std::string> files) {
  const std::filesystem::path root = testing::TempDir() + "memory" + std::to_string(getpid());
  files["proc/meminfo"] = "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n";
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }
  const std::uint64_t available = availableMemory(root);
  std::filesystem::remove_all(root);
  return available;
}

TEST(DecimalMemory, TakesTheTightestLimit) {
  EXPECT_EQ(availableWith({}), 8000 * 1024);
  EXPECT_EQ(availableWith({{"proc/self/cgroup", "0::/job/step\n"},
                           {"sys/fs/cgroup/job/memory.max", "5000\n"},
                           {"sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 3000\n"},
                           {"sys/fs/cgroup/job/step/memory.max", "max\n"}}),
            4000);
  EXPECT_EQ(availableWith({{"proc/self/cgroup", "3:cpu:/\n2:memory:/docker/1f\n"},
                           {"sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n"},
                           {"sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 500\n"}}),
            6500);
}

TEST(DecimalMemory, ARefusalNamesALengthThatFits) {
  try {
    requireRoom(1'000'000'000'000'000, {});
    FAIL() << "it did not refuse";
  } catch (const std::runtime_error& error) {
    const std::string message = error.what();
    ASSERT_THAT(message, testing::ContainsRegex("needs .* GB .* is available.*--up-to [1-9]"));
    EXPECT_NO_THROW(requireRoom(std::stoull(message.substr(message.find("--up-to") + 8)), {}));
  }
}

}  // namespace
}  // namespace bbp::decimal
