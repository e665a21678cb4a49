#include "bbp/devices/placement.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "bbp/gpu/built_code.h"

namespace bbp {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::ThrowsMessage;

constexpr int kCoresOfHost = 16;

// A job on hosts of 16 cores. Each GPU's UUID is one letter.
struct Layout {
  DeviceRequest request;
  std::vector<RankInfo> rankInfos;
  std::vector<GpuScan> scans;

  Layout& rank(const std::string& gpus, int firstCore = 0, int cores = kCoresOfHost,
               const std::string& host = "n1") {
    std::vector<int> binding(static_cast<std::size_t>(cores));
    std::iota(binding.begin(), binding.end(), firstCore);
    rankInfos.push_back({host, gpus, binding, kCoresOfHost, kCoresOfHost});
    GpuScan& scan = scans.emplace_back();
    for (const char uuid : gpus) {
      scan.gpus.push_back({static_cast<int>(scan.gpus.size()), "Fake", {uuid}});
    }
    if (gpus.empty()) scan.whyNone = "no driver";
    return *this;
  }

  [[nodiscard]] Placement placement() const { return place(request, rankInfos, scans); }

  Layout& host(const std::string& name, const std::string& gpus) {
    return rank(gpus, 0, kCoresOfHost, name);
  }

  [[nodiscard]] Placement checked(std::optional<int> expectedGpus = {}) const {
    DeviceRequest strict = request;
    strict.reportMissing = true;
    strict.expectedGpus = expectedGpus;
    return place(strict, rankInfos, scans);
  }

  [[nodiscard]] std::vector<std::string> gpus() const {
    std::vector<std::string> owned;
    for (const RankDevices& assigned : placement().byRank) {
      owned.emplace_back();
      for (const GpuInfo& gpu : assigned.gpus) owned.back() += gpu.uuid;
    }
    return owned;
  }

  [[nodiscard]] std::vector<int> threads() const {
    std::vector<int> threads;
    for (const RankDevices& assigned : placement().byRank) threads.push_back(assigned.cpuThreads);
    return threads;
  }
};

TEST(Placement, WarnsARunUnderSlurmOfHostsThatSeeFewerGpus) {
  Layout layout;
  EXPECT_THAT(layout.host("n1", "abcd").host("n2", "e").placement().warnings, IsEmpty());
  layout.rankInfos[0].gpuGrant = "SLURM_JOB_GPUS=0,1,2,3";
  EXPECT_THAT(layout.placement().warnings,
              ElementsAre(AllOf(HasSubstr("n2 has 1"), HasSubstr("--gpus-per-task"))));
}

TEST(Placement, FallsBackToTheCpuWhereTheBuildHasNoCodeThatRuns) {
  const auto why = [](std::string_view architectures, int capability, int driver) {
    return whyCannotRun({architectures, 12080}, "card", capability, driver);
  };
  EXPECT_EQ(why("75-real 80-real", 86, 12000), "");
  EXPECT_EQ(why("75-virtual", 90, 12080), "");
  EXPECT_EQ(why("native", 90, 12000), "");
  EXPECT_THAT(why("75-virtual", 90, 12040),
              AllOf(HasSubstr("12.8"), HasSubstr("update the driver")));
  EXPECT_THAT(why("80", 90, 12040), HasSubstr("only PTX"));
  for (const char* architectures : {"80-real", "90a", "103"}) {
    EXPECT_THAT(why(architectures, 100, 13000), HasSubstr("no code: build with"));
  }
  Layout layout;
  layout.rank("a").scans[0].gpus[0].whyUnusable = why("90", 86, 13000);
  EXPECT_THAT(layout.placement().warnings, ElementsAre(HasSubstr("-DCMAKE_CUDA_ARCHITECTURES=86")));
  EXPECT_THAT(layout.threads(), ElementsAre(kCoresOfHost));
}

TEST(Placement, MissesGpusThatTheJobWasGiven) {
  Layout layout;
  EXPECT_THAT(layout.rank("").checked().missing, IsEmpty());
  layout.rank("").rankInfos[1].gpuGrant = "SLURM_JOB_GPUS=0";
  EXPECT_THAT(layout.checked().missing, ElementsAre(HasSubstr("given some by SLURM_JOB_GPUS=0")));
  EXPECT_THAT(layout.placement().missing, IsEmpty());
  layout.request.backend = BackendChoice::kCpu;
  EXPECT_THAT(layout.checked().missing, IsEmpty());
}

TEST(Placement, SkipsAGpuThatIsTooOldButStillCountsIt) {
  Layout layout;
  layout.rank("AB");
  layout.scans[0].gpus[0].whyUnusable = "it is too old";
  EXPECT_THAT(layout.gpus(), ElementsAre("B"));
  EXPECT_THAT(layout.placement().warnings, ElementsAre(HasSubstr("skipping a GPU: it is too old")));
  layout.request.gpus = std::vector{1};
  EXPECT_THAT(layout.gpus(), ElementsAre("B"));
  EXPECT_THAT(layout.placement().warnings, IsEmpty());
}

TEST(Placement, AHostWithOnlyAnOldGpuHasNone) {
  Layout layout;
  layout.rank("A");
  layout.scans[0].gpus[0].whyUnusable = "it is too old";
  EXPECT_THAT(layout.threads(), ElementsAre(kCoresOfHost));
  layout.request.backend = BackendChoice::kGpu;
  EXPECT_THAT([&] { return layout.placement(); },
              ThrowsMessage<std::runtime_error>(HasSubstr("too old")));
}

TEST(Placement, BareMpirunLeavesOneOwnerAndFifteenSpares) {
  Layout layout;
  for (int rank = 0; rank < 16; ++rank) layout.rank("A", rank, 1);
  std::vector<std::string> owned(16);
  owned[0] = "A";
  EXPECT_EQ(layout.gpus(), owned);
  EXPECT_THAT(layout.threads(), testing::Each(0));
  EXPECT_THAT(scanningRanks(layout.rankInfos), testing::Each(0));
  EXPECT_THAT(layout.placement().notes, ElementsAre("using 1 GPU"));
  EXPECT_THAT(layout.placement().warnings, IsEmpty());
}

TEST(Placement, GpusAreSpreadEvenlyOverTheRanksThatSeeThem) {
  EXPECT_THAT(Layout().rank("ABC").gpus(), ElementsAre("ABC"));
  EXPECT_THAT(Layout().rank("AB").rank("AB").gpus(), ElementsAre("A", "B"));
  EXPECT_THAT(Layout().rank("ABC").rank("ABC").gpus(), ElementsAre("AC", "B"));
  EXPECT_THAT(Layout().rank("AB").rank("A").gpus(), ElementsAre("B", "A"));
  EXPECT_THAT(Layout().rank("AB").rank("BA").rank("").gpus(), ElementsAre("A", "B", ""));
}

TEST(Placement, GpusThatAllHaveIndexZeroAreToldApartByUuid) {
  Layout layout;
  layout.rank("A").rank("B").rank("A").rank("C", 0, 1, "n2");
  EXPECT_THAT(layout.gpus(), ElementsAre("A", "B", "", "C"));
  EXPECT_THAT(scanningRanks(layout.rankInfos), ElementsAre(0, 1, 0, 3));
}

TEST(Placement, AListOfGpusCountsThoseOfTheHost) {
  Layout shared{{.gpus = {{0, 2}}, .threads = {}}, {}, {}};
  Layout isolated = shared;
  EXPECT_THAT(shared.rank("ABC").rank("ABC").gpus(), ElementsAre("A", "C"));
  EXPECT_THAT([&] { return isolated.rank("A").rank("B").placement(); },
              ThrowsMessage<std::runtime_error>(HasSubstr("GPU 2, but host n1 has 2 GPUs")));
  EXPECT_THAT(isolated.rank("C").gpus(), ElementsAre("A", "", "C"));
}

TEST(Placement, WithoutAGpuOnlyAutoFallsBack) {
  Layout layout;
  EXPECT_THAT(layout.rank("").threads(), ElementsAre(16));
  EXPECT_THAT(layout.placement().notes,
              ElementsAre("using 16 CPU threads, as there is no GPU: no driver"));
  EXPECT_THAT(layout.placement().warnings, IsEmpty());

  layout.scans[0] = {{}, "the driver is too old", true};
  EXPECT_THAT(layout.placement().warnings, ElementsAre(HasSubstr("the driver is too old")));

  layout.request.gpus = {{0}};
  EXPECT_THROW(static_cast<void>(layout.placement()), std::runtime_error);
  layout.request = {BackendChoice::kGpu, {}, {}};
  EXPECT_THAT([&] { return layout.placement(); },
              ThrowsMessage<std::runtime_error>("no GPU on host n1: the driver is too old"));
}

TEST(Placement, HostsWithoutAGpuAreNamed) {
  Layout layout;
  layout.rank("A").rank("", 0, 16, "n2").rank("", 0, 16, "n3");
  EXPECT_THAT(layout.threads(), ElementsAre(0, 16, 16));
  EXPECT_THAT(layout.placement().warnings, ElementsAre(HasSubstr("on n2, n3: no GPU")));
  layout.request.backend = BackendChoice::kGpu;
  EXPECT_THAT(layout.threads(), ElementsAre(0, 0, 0));
  EXPECT_THAT(layout.placement().warnings, ElementsAre(HasSubstr("on n2, n3: no GPU")));
}

TEST(Placement, TheCpuBackEndLeavesGpusAlone) {
  Layout layout;
  layout.request.backend = BackendChoice::kCpu;
  EXPECT_THAT(layout.rank("A").gpus(), ElementsAre(""));
  EXPECT_THAT(layout.threads(), ElementsAre(16));
}

TEST(Placement, ARankBoundToOneCoreIsToldTheRemedy) {
  Layout layout;
  EXPECT_THAT(layout.rank("", 0, 1).threads(), ElementsAre(1));
  EXPECT_THAT(layout.placement().warnings, ElementsAre(HasSubstr("--bind-to none")));
  layout.request.threads = 8;
  EXPECT_THAT(layout.threads(), ElementsAre(1));
  EXPECT_THAT(layout.placement().warnings, ElementsAre(HasSubstr("--bind-to none")));
  layout.request.threads = 1;
  EXPECT_THAT(layout.placement().warnings, IsEmpty());
  EXPECT_THAT(Layout().rank("AB", 0, 1).placement().warnings,
              ElementsAre(HasSubstr("--bind-to none")));
}

TEST(Placement, RanksBoundToSocketsShareTheirCores) {
  Layout layout;
  layout.rank("", 0, 8).rank("", 8, 8).rank("", 0, 8);
  EXPECT_THAT(layout.threads(), ElementsAre(4, 8, 4));
  EXPECT_THAT(layout.placement().warnings, IsEmpty());
  layout.request.threads = 2;
  EXPECT_THAT(layout.threads(), ElementsAre(1, 1, 0));
}

TEST(Placement, ThreadsNeverOutnumberCores) {
  EXPECT_THAT(Layout().rank("", 0, 2).rank("", 0, 2).rank("", 0, 2).threads(),
              ElementsAre(1, 1, 0));
  Layout layout;
  layout.rank("").rankInfos[0].coreQuota = 3;
  EXPECT_THAT(layout.threads(), ElementsAre(3));
  EXPECT_THAT(layout.placement().warnings, IsEmpty());
  layout.request.threads = 64;
  EXPECT_THAT(layout.threads(), ElementsAre(3));
  EXPECT_THAT(layout.placement().warnings,
              ElementsAre(AllOf(HasSubstr("only 3 cores"), Not(HasSubstr("--bind-to")))));
}

TEST(MissingGpus, TooFewGpusAreBlamedOnTheHostsWithFewer) {
  Layout layout;
  layout.host("n1", "AB").host("n2", "CDE").host("n3", "F").host("n3", "G").host("n4", "HIJ");
  EXPECT_THAT(
      layout.checked(12).missing,
      ElementsAre("the job has 10 GPUs, not the 12 expected: n1 has 2, n3 has 2, while n2 has 3"));
  for (const int expected : {9, 10}) EXPECT_THAT(layout.checked(expected).missing, IsEmpty());
  for (const int expected : {10, 12}) {
    EXPECT_THAT(layout.checked(expected).warnings, IsEmpty());
  }
}

TEST(MissingGpus, EqualHostsAreAllBlamedButBriefly) {
  Layout layout;
  for (int host = 0; host < 1000; ++host) layout.host(std::to_string(host), "A");
  EXPECT_THAT(layout.checked(2000).missing,
              ElementsAre("the job has 1000 GPUs, not the 2000 expected: "
                          "0, 1, 2, 3, 4, 5, 6, 7 and 992 more each have 1"));
}

TEST(MissingGpus, OnlyTheGpusInUseCount) {
  Layout layout;
  layout.rank("ABC").rank("ABC").request.gpus = {{1}};
  EXPECT_THAT(layout.checked(3).missing,
              ElementsAre("the job has 1 GPU, not the 3 expected: n1 has 1"));
}

TEST(MissingGpus, UnequalHostsAloneAreAWarning) {
  const Placement placement = Layout().host("n1", "AB").host("n2", "C").checked();
  EXPECT_THAT(placement.missing, IsEmpty());
  EXPECT_THAT(placement.warnings,
              ElementsAre("the hosts have unequal numbers of GPUs: n2 has 1, while n1 has 2"));
}

TEST(MissingGpus, AHostWithoutAGpuAmongOthersIsMissingOnce) {
  Layout layout;
  layout.host("n1", "A").host("n2", "").host("n3", "").host("n4", "");
  layout.scans[3] = {{}, "too old", true};
  for (const BackendChoice backend : {BackendChoice::kAuto, BackendChoice::kGpu}) {
    layout.request.backend = backend;
    for (const Placement& placement : {layout.checked(), layout.checked(1)}) {
      EXPECT_THAT(placement.missing,
                  ElementsAre("on n2, n3: no GPU (no driver), unlike other hosts",
                              "on n4: no GPU (too old), unlike other hosts"));
      EXPECT_THAT(placement.warnings, IsEmpty());
      EXPECT_EQ(placement.devices.size(), backend == BackendChoice::kAuto ? 4 : 1);
    }
  }
  layout.request.backend = BackendChoice::kCpu;
  EXPECT_THAT(layout.checked().missing, IsEmpty());
}

TEST(MissingGpus, AnUnusableDriverIsMissingButNoDriverIsNot) {
  Layout layout;
  EXPECT_THAT(layout.rank("", 0, 1).checked().missing, IsEmpty());
  layout.scans[0] = {{}, "too old", true};
  const auto namesTheDriver = ElementsAre("on n1: the GPU driver cannot be used: too old");
  EXPECT_THAT(layout.checked().missing, namesTheDriver);
  EXPECT_THAT(layout.checked().warnings, ElementsAre(HasSubstr("--bind-to none")));
  EXPECT_THAT(layout.rank("A").checked().missing, namesTheDriver);
}

}  // namespace
}  // namespace bbp
