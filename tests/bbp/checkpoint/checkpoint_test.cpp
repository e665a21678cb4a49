#include "bbp/checkpoint/checkpoint.h"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "bbp/checkpoint/files.h"
#include "bbp/checkpoint/format.h"
#include "bbp/checkpoint/framing.h"
#include "tests/bbp/checkpoint/samples.h"
#include "tests/support/scratch_folder.h"

namespace bbp {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

RunState upTo(std::uint64_t high) { return stateWith({{0, high}}); }

// Writes stop short and then fail, as on a full disk.
class FullDisk {
 public:
  FullDisk() {
    std::signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &usual_);
    const rlimit small{100, usual_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
  }
  ~FullDisk() { setrlimit(RLIMIT_FSIZE, &usual_); }

 private:
  rlimit usual_{};
};

struct CheckpointTest : testing::Test {
  Checkpoint open(const std::string& at) {
    return {at, [this](const std::string& text) { warnings.push_back(text); }};
  }

  std::string refusalOf(const std::string& at) {
    try {
      open(at);
      return "";
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  }

  void saveTwice() {
    open(path).save(upTo(1));
    open(path).save(upTo(2));
  }

  // The child has saved once when this returns.
  pid_t startSavingForEver() {
    const pid_t child = fork();
    if (child != 0) {
      waitpid(child, nullptr, WUNTRACED);
      kill(child, SIGCONT);
      return child;
    }
    try {
      Checkpoint checkpoint = open(path);
      checkpoint.save(upTo(1));
      raise(SIGSTOP);
      for (;;) checkpoint.save(upTo(1));
    } catch (const std::exception&) {
      _exit(1);
    }
  }

  test::ScratchFolder folder;
  std::string path = folder.file("a");
  std::string previous = path + ".previous";
  std::vector<std::string> warnings;
};

TEST_F(CheckpointTest, KeepsThePreviousFileAndNothingElse) {
  EXPECT_FALSE(open(path).found());
  EXPECT_THAT(folder.names(), IsEmpty());
  saveTwice();
  EXPECT_EQ(open(path).found(), upTo(2));
  EXPECT_EQ(loadState(previous).state, upTo(1));
  EXPECT_THAT(folder.names(), ElementsAre("a", "a.previous"));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(CheckpointTest, LetsNoBackgroundSaveOvertakeALaterOne) {
  Checkpoint checkpoint = open(path);
  for (std::uint64_t i = 1; i < 20; ++i) checkpoint.saveSoon(upTo(i));
  checkpoint.save(upTo(20));
  EXPECT_EQ(loadState(path).state, upTo(20));
}

TEST_F(CheckpointTest, FinishesABackgroundSaveAtItsEnd) {
  open(path).saveSoon(upTo(3));
  EXPECT_EQ(loadState(path).state, upTo(3));
}

TEST_F(CheckpointTest, FallsBackAndNeverKeepsTheDamagedFile) {
  saveTwice();
  const std::string good = test::contentsOf(path);
  for (const std::string& damaged : {good.substr(0, 50), std::string(), std::string(99, '\0'),
                                     'X' + good.substr(1), addFraming("position 1\n")}) {
    warnings.clear();
    test::writeFile(path, damaged);
    Checkpoint checkpoint = open(path);
    EXPECT_EQ(checkpoint.found(), upTo(1));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("is damaged")));
    EXPECT_EQ(test::contentsOf(path), damaged);
    checkpoint.save(upTo(3));
    EXPECT_EQ(loadState(previous).state, upTo(1));
  }
}

TEST_F(CheckpointTest, NoticesDamageInMidRun) {
  saveTwice();
  Checkpoint checkpoint = open(path);
  fs::resize_file(path, 50);
  checkpoint.save(upTo(3));
  EXPECT_EQ(loadState(previous).state, upTo(1));
}

TEST_F(CheckpointTest, FindsThePreviousFileAlone) {
  saveTwice();
  fs::remove(path);
  EXPECT_EQ(open(path).found(), upTo(1));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("does not exist")));
}

TEST_F(CheckpointTest, RefusesTwoDamagedFiles) {
  saveTwice();
  fs::resize_file(path, 50);
  fs::resize_file(previous, 60);
  EXPECT_THAT(refusalOf(path), HasSubstr("a.previous is damaged"));
  EXPECT_EQ(fs::file_size(path) + fs::file_size(previous), 110U);
}

TEST_F(CheckpointTest, LeavesForeignAndNewerFilesAlone) {
  saveTwice();
  for (const std::string text : {"my thesis\n", "bbppi-checkpoint 99\n"}) {
    test::writeFile(path, text);
    EXPECT_NE(refusalOf(path), "");
    EXPECT_EQ(test::contentsOf(path), text);
    EXPECT_THAT(folder.names(), ElementsAre("a", "a.previous"));
  }
}

TEST_F(CheckpointTest, LeavesForeignFilesWithTheNamesOfSideFilesAlone) {
  for (const char* ending : {kPreviousEnding, kTemporaryEnding, kLockEnding}) {
    saveTwice();
    test::writeFile(path + ending, "3.243F6A88\n");
    EXPECT_THAT(refusalOf(path), HasSubstr(path + ending + " would be replaced"));
    EXPECT_EQ(test::contentsOf(path + ending), "3.243F6A88\n");
    fs::remove(path + ending);
  }
  EXPECT_THAT(refusalOf(path + kTemporaryEnding), HasSubstr("side file"));
  EXPECT_THAT(refusalOf(path + kLockEnding), HasSubstr("side file"));
}

TEST_F(CheckpointTest, RefusesWhatCannotBeACheckpoint) {
  EXPECT_THAT(refusalOf(folder.path()), HasSubstr("is a folder"));
  EXPECT_THAT(refusalOf(folder.file("no/a")), HasSubstr("cannot write"));
  EXPECT_THAT(refusalOf(""), HasSubstr("empty"));
  ASSERT_EQ(mkfifo(folder.file("fifo").c_str(), 0600), 0);
  EXPECT_THAT(refusalOf(folder.file("fifo")), HasSubstr("not a regular file"));
  EXPECT_THROW(loadState(folder.file("fifo")), std::runtime_error);
  fs::create_symlink("loop", folder.file("loop"));
  EXPECT_THAT(refusalOf(folder.file("loop")), HasSubstr("symbolic links"));
  test::writeFile(path, formatState(upTo(1)));
  fs::resize_file(path, kMostFileBytes + 1);
  EXPECT_THAT(refusalOf(path), HasSubstr("larger than"));
}

TEST_F(CheckpointTest, SavesAndLocksBehindALink) {
  fs::create_symlink("a", folder.file("link"));
  Checkpoint checkpoint = open(folder.file("link"));
  checkpoint.save(upTo(1));
  EXPECT_TRUE(fs::is_symlink(folder.file("link")));
  EXPECT_EQ(loadState(path).state, upTo(1));
  EXPECT_THAT(refusalOf(path), HasSubstr("in use"));
  EXPECT_THAT(refusalOf(path), HasSubstr("in use")) << "a refused run must leave the lock";
}

// A run on another node of GPFS shows no other kind.
TEST_F(CheckpointTest, ExcludesAndHeedsLocksByFcntl) {
  const auto locks = [&](const Descriptor& file) {
    struct flock whole = {};
    whole.l_type = F_WRLCK;
    return fcntl(file.number(), F_OFD_SETLK, &whole) == 0;
  };
  {
    const Checkpoint checkpoint = open(path);
    const Descriptor other(path + kLockEnding, O_RDWR);
    ASSERT_TRUE(other.isOpen());
    EXPECT_FALSE(locks(other));
  }
  const Descriptor other(path + kLockEnding, O_RDWR | O_CREAT);
  ASSERT_TRUE(locks(other));
  EXPECT_THAT(refusalOf(path), HasSubstr("in use"));
}

TEST_F(CheckpointTest, OutlastsAFullDisk) {
  saveTwice();
  Checkpoint checkpoint = open(path);
  {
    const FullDisk full;
    while (warnings.empty()) checkpoint.saveSoon(upTo(3));
    EXPECT_THROW(checkpoint.save(upTo(3)), std::runtime_error);
  }
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("cannot write")));
  EXPECT_EQ(parseState(test::contentsOf(path)), upTo(2));
  EXPECT_THAT(folder.names(), ElementsAre("a", "a.in-use", "a.previous"));
  checkpoint.save(upTo(4));
  EXPECT_EQ(loadState(path).state, upTo(4));
}

TEST_F(CheckpointTest, SurvivesKillsInMidSave) {
  for (int round = 0; round < 30; ++round) {
    const pid_t child = startSavingForEver();
    ASSERT_GT(child, 0);
    std::this_thread::sleep_for(std::chrono::microseconds(137 * round));
    EXPECT_THAT(refusalOf(path), HasSubstr("in use"));
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    EXPECT_EQ(open(path).found(), upTo(1));
    EXPECT_FALSE(fs::exists(path + ".writing") || fs::exists(path + ".in-use"));
  }
}

}  // namespace
}  // namespace bbp
