// The program that lockstep_test.cpp starts: a lockstep job on fake GPUs, which prints what rank 0
// receives.
//
//     fake_lockstep [NAME=VALUE]...
//
// `gpus` is how many all the ranks see, or "own" for one each; `steps` is how many to take, and
// `expect` how many GPUs to expect. Any other name is a fault, and its value the GPU or the rank
// that has it.
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "bbp/util/heartbeat.h"
#include "mpi/lockstep/lockstep.h"
#include "mpi/stop_signals.h"
#include "tests/support/fake_backend.h"

namespace bbp::mpi {
namespace {

using namespace std::chrono_literals;

constexpr int kPassed = 0;
constexpr int kFailed = 1;
constexpr int kFoundFault = 4;
constexpr int kStopped = 75;

constexpr std::size_t kFaultyStep = 1;

class Scenario {
 public:
  explicit Scenario(const std::vector<std::string>& arguments) {
    for (const std::string& argument : arguments) {
      const std::size_t equals = argument.find('=');
      settings_[argument.substr(0, equals)] = argument.substr(equals + 1);
    }
  }

  [[nodiscard]] bool has(const char* name) const { return settings_.contains(name); }
  [[nodiscard]] int number(const char* name) const { return std::stoi(settings_.at(name)); }
  [[nodiscard]] bool ownGpus() const { return settings_.at("gpus") == "own"; }
  [[nodiscard]] bool hasFault(const char* fault, int target = launcherRank()) const {
    return has(fault) && number(fault) == target;
  }

 private:
  std::map<std::string, std::string> settings_{{"gpus", "2"}, {"steps", "3"}};
};

void tell(const std::string& line) {
  fmt::print("{}\n", line);
  std::fflush(stdout);
}

void hang() {
  while (true) pause();
}

void stopAndHang() {
  kill(getpid(), SIGUSR1);
  hang();
}

// Every value of a byte, and far more than MPI sends in one piece.
std::string bulk() {
  std::string bytes(1 << 20, '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(i % 256);
  return bytes;
}

// The processes of one machine share this clock.
auto now() { return std::chrono::steady_clock::now().time_since_epoch().count(); }

int gpuNumber(const DeviceInfo& info) { return info.uuid.empty() ? 0 : std::stoi(info.uuid); }

// How far the job is, for the threads of one process.
struct JobProgress {
  std::atomic<std::size_t> step = 0;  // on rank 0 only
  std::atomic<bool> lateAnswerGiven = false;
  Stopwatch sinceBeat;
  std::atomic<int> looksSinceBeat = 0;  // 1 at the heartbeat, and then counted by the watchdog
};

class FakeDevice {
 public:
  FakeDevice(const Scenario& scenario, JobProgress& progress, const DeviceInfo& info)
      : scenario_(&scenario), progress_(&progress), gpu_(gpuNumber(info)) {
    if (hasFault("unopenable")) throw std::runtime_error("no memory");
    if (hasFault("hang-opening")) hang();
  }

  ~FakeDevice() {
    if (hasFault("hang-closing")) hang();
    checkThread();
  }

  std::string take(std::size_t step) {
    checkThread();
    if (step != stepsTaken_++) return "out of turn";
    if (scenario_->has("clock")) return spanOf(step);
    if (step == kFaultyStep) misbehave();
    if (step > kFaultyStep && scenario_->has("late")) progress_->lateAnswerGiven.wait(false);
    if (step > kFaultyStep && hasFault("late")) tell("the late device goes on");
    return hasFault("bulk") ? bulk() : fmt::format("r{}", launcherRank());
  }

 private:
  [[nodiscard]] bool hasFault(const char* fault) const { return scenario_->hasFault(fault, gpu_); }

  void checkThread() const {
    if (std::this_thread::get_id() != thread_) std::abort();
  }

  void misbehave() const {
    if (hasFault("burn")) throw std::runtime_error("on fire");
    if (hasFault("hang")) hang();
    if (hasFault("beat")) {
      std::this_thread::sleep_for(150ms);
      progress_->sinceBeat = {};
      heartbeat();
      progress_->looksSinceBeat = 1;
      hang();
    }
    // kill() could return, and let this thread answer, before another thread takes the signal.
    if (hasFault("freeze")) raise(SIGSTOP);
    if (hasFault("stop")) stopAndHang();
    if (hasFault("late")) {
      progress_->step.wait(kFaultyStep);
      progress_->lateAnswerGiven = true;
      progress_->lateAnswerGiven.notify_all();
    }
  }

  // Each device in turn is the slow one.
  [[nodiscard]] std::string spanOf(std::size_t step) const {
    const auto start = now();
    if (step == static_cast<std::size_t>(gpu_)) std::this_thread::sleep_for(50ms);
    return fmt::format("{} {}", start, now());
  }

  const Scenario* scenario_;
  JobProgress* progress_;
  int gpu_;
  std::size_t stepsTaken_ = 0;
  std::thread::id thread_ = std::this_thread::get_id();
};

GpuScan scan(const Scenario& scenario) {
  if (scenario.hasFault("hang-scanning")) hang();
  if (scenario.hasFault("stop-scanning")) stopAndHang();
  if (scenario.ownGpus()) return {{{0, "Fake", std::to_string(launcherRank())}}, "", false};
  GpuScan found{{}, "no driver", false};
  for (int index = 0; index < scenario.number("gpus"); ++index) {
    found.gpus.push_back({index, "Fake", std::to_string(index)});
  }
  return found;
}

DeviceFactory factoryOf(const Scenario& scenario) {
  const auto makeGpu = [&](int index) {
    const std::string uuid = std::to_string(scenario.ownGpus() ? launcherRank() : index);
    return test::makeBackend(test::fakeGpu(uuid), test::computeFake);
  };
  const auto makeCpu = [](int threads) {
    return test::makeBackend(test::fakeCpu(threads), test::computeFake);
  };
  return {[&] { return scan(scenario); }, makeGpu, makeCpu};
}

void tellDevices(const Placement& placement) {
  std::string line = fmt::format("{} ranks:", placement.hosts.size());
  for (const PlacedDevice& device : placement.devices) {
    line += fmt::format(" {}@{}", device.isGpu() ? device.info.uuid : "cpu", device.rank);
  }
  tell(line);
  for (const std::string& text : placement.missing) tell("missing: " + text);
}

std::string described(const StepResult& result) {
  if (result.status == CheckStatus::kDidNotRun) return "failed: " + result.cause;
  if (result.status == CheckStatus::kHung) return "hung: " + result.cause;
  static const std::string kBulk = bulk();
  const auto text = result.value.get<std::string>();
  return text == kBulk ? "bulk" : text;
}

class FakeJob {
 public:
  explicit FakeJob(const std::vector<std::string>& arguments) : scenario_(arguments) {}

  int run() {
    if (scenario_.ownGpus())
      setenv("CUDA_VISIBLE_DEVICES", std::to_string(launcherRank()).c_str(), 1);
    const JobOptions options = makeOptions();
    if (scenario_.hasFault("stop-at-once")) kill(getpid(), SIGUSR1);
    if (scenario_.hasFault("absent")) hang();
    LockstepJob job(options, factoryOf(scenario_), [this](std::unique_ptr<Backend> backend) {
      const auto device = std::make_shared<FakeDevice>(scenario_, progress_, backend->info());
      return [device](std::size_t step) { return device->take(step); };
    });
    return job.isLeader() ? job.finish(lead(job)) : job.follow();
  }

 private:
  JobOptions makeOptions() {
    JobOptions options;
    options.stop = stopOnSignals();
    options.observer.warning = [](const std::string& text) { tell("warning: " + text); };
    options.devices.threads = 1;
    options.devices.reportMissing = true;
    if (scenario_.has("need-gpu")) options.devices.backend = BackendChoice::kGpu;
    if (scenario_.has("expect")) options.devices.expectedGpus = scenario_.number("expect");
    options.timeout = 100ms;
    options.mayTimeOut = std::bind_front(&FakeJob::mayTimeOut, this);
    return options;
  }

  // Only the wait for what is meant to hang can time out, however slow the machine.
  [[nodiscard]] bool mayTimeOut(Stage stage, const Awaited& awaited) {
    if (stage == Stage::kMpiInit) return scenario_.has("absent") && !scenario_.has("stop-at-once");
    if (awaited.size() != 1) return false;
    if (stage == Stage::kStep) {
      const int gpu = gpuNumber(placement_.devices.at(*awaited.begin()).info);
      if (progress_.step != kFaultyStep) return scenario_.hasFault("hang-opening", gpu);
      if (scenario_.hasFault("beat", gpu)) return hasHeardBeat();
      return scenario_.hasFault("hang", gpu) || scenario_.hasFault("freeze", gpu) ||
             scenario_.hasFault("late", gpu);
    }
    const auto rank = static_cast<int>(*awaited.begin());
    if (stage == Stage::kGpuScan) return scenario_.hasFault("hang-scanning", rank);
    return stage == Stage::kShutdown && scenario_.has("hang-closing");
  }

  // The first look may come before the heartbeat is received.
  bool hasHeardBeat() {
    if (progress_.looksSinceBeat == 0 || ++progress_.looksSinceBeat == 2) return false;
    tell(progress_.sinceBeat.seconds() >= 0.1 ? "silent since its heartbeat" : "given up early");
    return true;
  }

  int lead(LockstepJob& job) {
    try {
      placement_ = job.start();
      tellDevices(placement_);
      const bool passed = takeSteps(job);
      tell(job.interrupted() ? "interrupted" : "concluded");
      if (job.interrupted()) return kStopped;
      return passed ? kPassed : kFoundFault;
    } catch (const std::exception& error) {
      tell(error.what());
      return kFailed;
    }
  }

  bool takeSteps(LockstepJob& job) {
    bool passed = true;
    for (std::size_t step = 0; std::cmp_less(step, scenario_.number("steps")); ++step) {
      progress_.step = step;
      progress_.step.notify_all();
      const std::vector<StepResult> results = job.take(step);
      if (results.empty()) break;
      if (scenario_.has("full-disk")) throw std::runtime_error("the disk is full");
      std::string line = fmt::format("step {}:", step);
      for (const StepResult& result : results) {
        line += fmt::format(" [{} {}]", result.device, described(result));
        passed = passed && result.status == CheckStatus::kOk;
      }
      tell(line);
    }
    return passed;
  }

  Scenario scenario_;
  JobProgress progress_;
  Placement placement_;
};

}  // namespace
}  // namespace bbp::mpi

int main(int argc, char** argv) { return bbp::mpi::FakeJob({argv + 1, argv + argc}).run(); }
