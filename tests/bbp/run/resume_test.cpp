// Runs with real checkpoints and the real CPU back end, into whose results tests inject faults.
#include <gmock/gmock.h>

#include <atomic>
#include <filesystem>
#include <future>
#include <stdexcept>

#include "bbp/checkpoint/checkpoint.h"
#include "bbp/checkpoint/format.h"
#include "bbp/cpu/cpu_backend.h"
#include "bbp/run/coordinator.h"
#include "bbp/run/run.h"
#include "tests/support/fake_backend.h"
#include "tests/support/scratch_folder.h"

namespace bbp::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view kDigits = "7AF5863EFED8DE97033CD0F6B80A3D26";  // at 10000001

class Resume : public testing::Test {
 protected:
  void SetUp() override {
    request_.position = 10'000'001;
    request_.checkpoint = folder_.file("run");
  }

  // A CPU worker, so that its units are small. `spoil` may change each share, or throw.
  std::unique_ptr<Backend> device(const std::string& name,
                                  const std::function<void(const SumSpec&, Share&)>& spoil = {}) {
    const std::shared_ptr<Backend> cpu = makeCpuBackend(1);
    return makeBackend({DeviceKind::kCpu, name, "", 1},
                       [=, this](const SumSpec& spec, Range range, const std::stop_token& stop) {
                         std::optional<Share> share = cpu->compute(spec, range, stop);
                         computed_ += range.size();
                         if (share && spoil) spoil(spec, *share);
                         return share;
                       });
  }

  // In a way that only audits and verification can see.
  static std::function<void(const SumSpec&, Share&)> slipping(Formula formula, int times) {
    return [=](const SumSpec& spec, Share& share) mutable {
      if (spec.formula == formula && times-- > 0)
        shiftBoth(share, singleBit(30 + times % 50, spec.width));
    };
  }

  template <class... Devices>
  Result run(Devices... devices) {
    std::vector<std::unique_ptr<Backend>> backends;
    (backends.push_back(std::move(devices)), ...);
    computed_ = 0;
    Observer observer;
    observer.warning = [this](const std::string& text) { warnings_.push_back(text); };
    return runLocally(request_, std::move(backends), observer);
  }

  RunState stored() { return Checkpoint(request_.checkpoint.value(), {}).found().value(); }

  ScratchFolder folder_;
  Request request_;
  std::atomic<std::uint64_t> computed_ = 0;
  std::vector<std::string> warnings_;
};

TEST_F(Resume, AFinishedFileAnswersAtOnceWithItsOwnChoices) {
  request_.formula = Formula::kBellard;
  request_.count = 20;
  run(device("a"));
  const RunState before = stored();
  request_.formula.reset();
  request_.count = 32;
  request_.countGiven = false;
  const Result result = run(device("b"));
  EXPECT_EQ(result.digits, kDigits.substr(0, 20));
  EXPECT_EQ(result.spec.formula, Formula::kBellard);
  EXPECT_EQ(computed_, 0U);
  EXPECT_EQ(stored(), before);
}

TEST_F(Resume, KeepsWhatWasDoneWhenTheLastDeviceFails) {
  request_.audit = 0;
  const auto failsLater = [units = 2](const SumSpec&, Share&) mutable {
    if (units-- == 0) throw std::runtime_error("on fire");
  };
  EXPECT_THAT([&] { run(device("a", failsLater)); },
              ThrowsMessage<std::runtime_error>(HasSubstr("on fire")));
  const std::uint64_t done = stored().first.value().records.back().range.high;
  const Result result = run(device("b"));
  EXPECT_EQ(result.digits, kDigits);
  EXPECT_EQ(computed_, result.range.size() - done);
}

TEST_F(Resume, AStopSavesAndGivesNoDigits) {
  std::stop_source stop;
  request_.stop = stop.get_token();
  // A worker holds two units, so it gets a third only once the first is in the ledger.
  int units = 0;
  const Result stopped = run(makeBackend(
      fakeCpu(), [&](const SumSpec& spec, Range range, const std::stop_token& cancelled) {
        if (++units < 3) return makeCpuBackend(1)->compute(spec, range, cancelled);
        stop.request_stop();
        return stall(spec, range, cancelled);
      }));
  EXPECT_TRUE(stopped.stopped);
  EXPECT_EQ(stopped.digits, std::nullopt);
  EXPECT_FALSE(stored().first.value().records.empty());
  request_.stop = {};
  EXPECT_EQ(run(device("a"), device("b")).digits, kDigits);
}

TEST_F(Resume, RefusesAnotherRunsFileAndLeavesIt) {
  run(device("a"));
  const RunState before = stored();
  std::vector<Request> others(6, request_);
  others[0].position += 1;
  others[1].method = Method::kTerm;
  others[2].formula = Formula::kBellard;
  others[3].count = 100;
  others[4].part = Part{1, 2};
  others[5].range = Range{0, 10};
  for (const Request& other : others) {
    request_ = other;
    EXPECT_THAT([&] { run(device("a")); },
                ThrowsMessage<std::runtime_error>(HasSubstr("another run")));
  }
  EXPECT_EQ(stored(), before);
}

TEST_F(Resume, VerifyingContinuesAFinishedFileAndIsRemembered) {
  run(device("a"));
  request_.verify = true;
  EXPECT_EQ(run(device("a")).verified, true);
  request_.verify = false;
  EXPECT_EQ(run(device("a")).verified, true);
  EXPECT_EQ(computed_, 0U);
}

TEST_F(Resume, AuditingAFinishedFileGoesOnlyAsFarAsAsked) {
  run(device("a"));
  request_.audit = 0.5;
  EXPECT_GT(run(device("a")).rangesAudited, 0U);
  EXPECT_EQ(run(device("a")).rangesAudited, 0U);
}

// Whichever sum is at fault, and whether or not its device is still there.
TEST_F(Resume, AuditingEverythingRepairsAFailedVerification) {
  for (const Formula faulty : {Formula::kHutton, Formula::kBellard}) {
    for (const std::string auditor : {"a", "b"}) {
      request_.checkpoint = folder_.file(std::string(name(faulty)) + auditor);
      request_.verify = true;
      request_.audit = 0;
      EXPECT_EQ(run(device("a", slipping(faulty, 1))).verified, false);
      request_.verify = false;
      EXPECT_EQ(run(device("a")).verified, false) << "a known disagreement was forgotten";

      request_.audit = 1;
      const Result result = run(device(auditor));
      EXPECT_EQ(result.digits, kDigits);
      EXPECT_EQ(result.verified, true);
      EXPECT_EQ(result.rangesRepaired, 1U);
      EXPECT_FALSE(stored().auditingAll);
    }
  }
}

TEST_F(Resume, ADeviceThatComputedWronglyStaysRetired) {
  request_.audit = 1;
  // The others wait until it has answered often enough, so that they cannot do all the work without
  // it.
  std::promise<void> answered;
  const auto faulty = [&, slip = slipping(Formula::kHutton, 1000), units = 0](
                          const SumSpec& spec, Share& share) mutable {
    if (++units == 2 + kMostStrikes) answered.set_value();
    slip(spec, share);
  };
  const auto waits = [event = answered.get_future().share()](auto&&...) { event.wait(); };
  const Result result = run(device("a", faulty), device("b", waits), device("c", waits));
  EXPECT_EQ(result.digits, kDigits);
  EXPECT_TRUE(result.workers[0].retired);
  EXPECT_THAT(warnings_, Contains(HasSubstr("computed")));
  request_.verify = true;
  const Result again = run(device("a"), device("b"));
  EXPECT_EQ(again.verified, true);
  EXPECT_EQ(again.workers[0].units, 0U);
}

TEST_F(Resume, ALoneDeviceThatEvadedTheTwinIsRecordedAndThenCheckedInFull) {
  request_.audit = 1;
  EXPECT_EQ(run(device("a", slipping(Formula::kHutton, 1))).digits, kDigits);
  EXPECT_EQ(stored().devices.at(0).strikes, 1U);
  EXPECT_TRUE(stored().devices.at(0).evadedTwin);
  request_.audit.reset();
  run(device("a"));
  EXPECT_EQ(computed_, 0U);
  request_.verify = true;
  EXPECT_EQ(run(device("a")).verified, true);
  EXPECT_THAT(stored().second.value().records,
              testing::Each(testing::Field(&Record::audited, true)));
}

TEST_F(Resume, AfterARepairTheNextStartComputesNothingTwice) {
  request_.audit = 0;
  const auto slipsOnce = [times = 1](const SumSpec& spec, Share& share) mutable {
    if (times-- > 0) share.sum += fraction(1, 3, spec.width);
  };
  EXPECT_EQ(run(device("a", slipsOnce)).rangesAudited, 1U);
  EXPECT_EQ(stored().devices.at(0).strikes, 1U);
  request_.verify = true;
  const Result result = run(device("a"));
  EXPECT_EQ(result.verified, true);
  EXPECT_EQ(computed_, verifyingSum(request_).range.size());
}

TEST_F(Resume, AnAuditOfEverythingFillsInTwinsEvenWhereItHasBeenBefore) {
  run(device("a"));
  RunState old = stored();
  old.auditingAll = true;
  for (Record& record : old.first.value().records) record.audited = true;
  Record& lacking = old.first.value().records.back();
  lacking.share.twin.reset();
  Checkpoint(request_.checkpoint.value(), {}).save(old);
  const Result result = run(device("a"));
  EXPECT_EQ(result.selfCheck, true);
  EXPECT_EQ(result.rangesRepaired, 0U);
  EXPECT_EQ(computed_, lacking.range.size());
}

TEST_F(Resume, AFileOwesTheRechecksOfADeviceThatErredWhereThereIsNoTwin) {
  request_.position = 1'000'001;
  request_.method = Method::kTerm;
  const std::optional<std::string> digits = run(device("a")).digits;
  RunState struck = stored();
  struck.devices.at(0).strikes = 1;
  struck.first.value().records.back().share.sum += singleBit(9, struck.first.value().spec.width);
  EXPECT_FALSE(struck.finished());
  Checkpoint(request_.checkpoint.value(), {}).save(struck);
  EXPECT_EQ(run(device("b")).digits, digits);
  EXPECT_TRUE(stored().finished());
}

// A folder in the place of the temporary file makes every save fail.
class FailingSaves : public Resume {
 protected:
  Result runPart(const std::function<void(const std::string&)>& warning) {
    request_.part = Part{2, 2};
    std::vector<std::unique_ptr<Backend>> backends;
    backends.push_back(device("a", [this, units = 0](const SumSpec&, Share&) mutable {
      if (++units == 3 && atThirdUnit_) atThirdUnit_();
      std::error_code saveUnderWay;
      while (!std::filesystem::is_directory(obstacle_)) {
        std::filesystem::create_directory(obstacle_, saveUnderWay);
      }
    }));
    Observer observer;
    observer.warning = warning;
    return runLocally(request_, std::move(backends), observer);
  }

  std::string obstacle_ = folder_.file("run.writing");
  std::function<void()> atThirdUnit_;  // by when the first is in the ledger
};

TEST_F(FailingSaves, AFinishedPartIsSavedAsSoonAsItCanBe) {
  const Result result = runPart([&](const std::string& text) {
    if (text.find("has ended") != std::string::npos) std::filesystem::remove(obstacle_);
  });
  EXPECT_EQ(result.unsaved, std::nullopt);
  EXPECT_TRUE(stored().finished());
}

TEST_F(FailingSaves, AFinishedPartIsPrintedAsACheckpointInTheEnd) {
  request_.lastSaveSeconds = 0;
  const Result result = runPart({});
  const std::string message = result.unsaved.value();
  const RunState printed = parseState(message.substr(message.find('\n') + 1));
  EXPECT_TRUE(printed.finished());
  ASSERT_EQ(printed.first.value().records.size(), 1U);
  EXPECT_EQ(printed.first.value().total(), result.share);
}

TEST_F(FailingSaves, ARunAtItsTimeLimitWaitsForRoomToo) {
  request_.position = 100'000'000'000;
  request_.timeLimitSeconds = 0.2;
  const Result result = runPart([&](const std::string& text) {
    if (text.find("has ended") != std::string::npos) std::filesystem::remove(obstacle_);
  });
  EXPECT_TRUE(result.stopped);
  EXPECT_EQ(result.unsaved, std::nullopt);
  EXPECT_EQ(stored().first.value().total().count, result.share.count);
}

TEST_F(FailingSaves, TheWorkOfARunThatIsStoppedOrFailsIsPrintedInTheEnd) {
  request_.position = 1'000'000'000;
  request_.lastSaveSeconds = 0;
  const auto countIn = [](const std::string& message) {
    return parseState(message.substr(message.find('\n') + 1)).first.value().total().count;
  };
  std::string warning;
  atThirdUnit_ = [] { throw std::runtime_error("on fire"); };
  EXPECT_THROW(runPart([&](const std::string& text) { warning = text; }), std::runtime_error);
  EXPECT_GT(countIn(warning), 0U);

  std::filesystem::remove(obstacle_);
  std::stop_source stop;
  request_.stop = stop.get_token();
  atThirdUnit_ = [&] { stop.request_stop(); };
  const Result result = runPart({});
  EXPECT_TRUE(result.stopped);
  EXPECT_GT(result.share.count, 0U);
  EXPECT_EQ(countIn(result.unsaved.value()), result.share.count);
}

TEST_F(Resume, ADisputeGivesNoDigitsAndLeavesTheFileSuspect) {
  request_.audit = 0;
  run(device("a", slipping(Formula::kHutton, 1000)));
  request_.audit = 0.01;
  const Result disputed = run(device("a", [bit = 70](const SumSpec& spec, Share& share) mutable {
    share.sum += singleBit(++bit, spec.width);
  }));
  EXPECT_TRUE(disputed.disputed);
  EXPECT_EQ(disputed.digits, std::nullopt);
  request_.audit.reset();
  EXPECT_EQ(run(device("b")).digits, kDigits);
}

TEST_F(Resume, PartsOfBothSumsAddUp) {
  std::array<std::optional<Share>, 2> sums;
  for (std::uint32_t index = 0; index < 6; ++index) {
    request_.checkpoint = folder_.file(std::to_string(index));
    request_.second = index >= 3;
    request_.part = Part{index % 3 + 1, 3};
    const Result result = run(device("a"));
    EXPECT_FALSE(result.complete);
    std::optional<Share>& sum = sums.at(index / 3);
    if (!sum) sum = Share::zero(result.spec.width);
    *sum += result.share;
  }
  EXPECT_EQ(sums[0].value().sum.certifiedDigits(32), kDigits);
  EXPECT_TRUE(sums[1].value().sum.agreesWith(sums[0].value().sum, 5));
}

}  // namespace
}  // namespace bbp::test
