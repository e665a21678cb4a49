// `hash` as a user runs it, also with `status` and `merge`.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/app/process.h"
#include "tests/support/scratch_folder.h"

namespace bbp::app {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// From y-cruncher's Digit Viewer.
constexpr const char* kHashOf25003 = "1847535796950974124";

struct Hash : testing::Test {
  Finished store(const std::string& command, const std::string& name) const {
    return bbppi(fmt::format("{} --backend cpu --checkpoint {}", command, folder.file(name)));
  }

  test::ScratchFolder folder;
};

TEST_F(Hash, PrintsItInDecimalWithTheLeadingThree) {
  EXPECT_EQ(bbppi("hash --up-to 1 --verify").out, fmt::format("{}\n", 0x32));
  EXPECT_EQ(bbppi("hash --up-to 8 --verify --formula bellard").out,
            fmt::format("{}\n", 0x3243F6A88));
}

TEST_F(Hash, TravelsBetweenRanks) {
  const Finished run = mpirun(3, "hash --up-to 25003 --verify --audit 1 --json");
  ASSERT_EQ(run.code, 0) << run;
  const json report = json::parse(run.out);
  EXPECT_EQ(report["hash"], kHashOf25003);
  EXPECT_EQ(report["up_to"], "25003");
  EXPECT_EQ(report["verified"], true);
  EXPECT_GT(report["seconds"]["compute"], 0);
}

TEST_F(Hash, RefusesABadCommandLine) {
  for (const char* options : {"", "--up-to 0", "--up-to 8e17+1", "--up-to 9 --method term"}) {
    EXPECT_EQ(bbppi(fmt::format("hash {}", options)).code, 2) << options;
  }
}

TEST_F(Hash, MergesPartsWithTheCommandThatAMergeAdvises) {
  ASSERT_EQ(store("hash --up-to 25003 --part 1/2", "1").code, 0);
  const Finished lacking = bbppi("merge " + folder.file(""));
  ASSERT_THAT(lacking.err, HasSubstr("  bbppi hash --up-to 25003"));
  const std::string advice = lacking.err.substr(lacking.err.rfind("hash --up-to"));
  ASSERT_EQ(bbppi(advice.substr(0, advice.find('\n'))).code, 0);
  ASSERT_EQ(store("hash --up-to 25003 --second", "2").code, 0);
  const json report = json::parse(bbppi("merge --json " + folder.file("")).out);
  EXPECT_EQ(report["hash"], kHashOf25003);
  EXPECT_EQ(report["verified"], true);
}

TEST_F(Hash, IsNeverMixedWithARunForDigits) {
  ASSERT_EQ(store("hash --up-to 999", "hash").code, 0);
  ASSERT_EQ(store("--digit 1000", "digits").code, 0);
  for (const Finished& run : {store("hash --up-to 999", "digits"), store("--digit 1000", "hash"),
                              bbppi("merge " + folder.file(""))}) {
    EXPECT_EQ(run.code, 1) << run;
    EXPECT_THAT(run.err, testing::AllOf(HasSubstr("result is"), HasSubstr("a hash")));
  }
}

// Its second sum is unfinished, so the stored shares have to fit those of today.
TEST_F(Hash, OpensAndResumesTheSampleOfVersion2) {
  test::writeFile(folder.file("c"), test::contentsOf("tests/data/version-2.ckpt"));
  EXPECT_EQ(bbppi("status " + folder.file("c")).code, 75);
  const Finished run = store("hash --up-to 25003 --verify", "c");
  EXPECT_EQ(run.out, fmt::format("{}\n", kHashOf25003)) << run;
  const json status = json::parse(bbppi("status --json " + folder.file("c")).out);
  EXPECT_EQ(status["hash"], kHashOf25003);
  EXPECT_EQ(status["self_check"], nullptr);  // format 2 has no twin of the hash
  EXPECT_EQ(status["starts"][0]["version"], "0.2.0");
  EXPECT_EQ(json::parse(store("hash --audit 1 --json", "c").out)["self_check"], true);
}

}  // namespace
}  // namespace bbp::app
