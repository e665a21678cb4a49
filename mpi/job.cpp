#include "mpi/job.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "bbp/devices/describe.h"
#include "bbp/util/text.h"
#include "mpi/follower.h"

namespace bbp::mpi {
namespace {

// A stopped job is to end within half a second, whether it is starting or has a device that hangs.
constexpr Seconds kTimeoutOnceStopped{0.25};

// For MPI_Finalize on thousands of ranks, and for drivers to free their memory.
constexpr Seconds kCleanUpTimeout{30};

// Followers wait this much longer for MPI, so that rank 0 gives up first and says why.
constexpr Seconds kFollowerMargin{10};

}  // namespace

Job::Job(JobOptions options, const MakeHandler& makeHandler)
    : options_(std::move(options)), forwardStop_(options_.stop, [this] { stop_.request_stop(); }) {
  prepareEnvironment(launch_);
  const bool willBeRefused = !launch_.byMpiLauncher && launch_.size != 1;
  handler_ = makeHandler(launch_.firstOnHost && !willBeRefused);
}

void Job::followLeader() {
  const std::future<void> started = thread_.post([this] { session_.emplace(launch_); });
  const Stopwatch waited;
  while (!endsWithin(started, kPollInterval)) {
    // Not every launcher ends the other ranks when rank 0 has given up.
    const bool late = Seconds(waited.seconds()) >= options_.timeout + kFollowerMargin;
    if (late && !options_.leaderMayBeLate && options_.mayTimeOut(Stage::kMpiInit, {})) {
      _exit(EXIT_FAILURE);
    }
  }
  Session& session = session_.value();
  const auto connected = static_cast<int>(session.size());
  if (session.rank() != kLeader) {
    thread_.post([&] { runFollower(session, *handler_, ownInfo_, stopToken()); }).get();
  }
  cleanUp().get();
  // If MPI has not connected the processes, each is rank 0 to it, and nobody answers for this one.
  checkConnected(launch_, connected);
}

Placement Job::startRanks() {
  startMpi();
  RankGroup& ranks = ranks_.emplace(session_.value(), *handler_, ownInfo_, stop_);
  checkConnected(launch_, static_cast<int>(ranks.size()));
  gather(Stage::kRankInfo, ranks.followers());
  const std::vector<GpuScan> scans = gatherScans();
  Placement placement = place(options_.devices, ranks.infos(), scans);
  withRanks([&](RankGroup& group) {
    WorkerId firstDevice = 0;
    for (std::size_t rank = 0; rank < group.size(); ++rank) {
      group.send(rank, DeviceAssignment{placement.byRank[rank], firstDevice});
      firstDevice += placement.byRank[rank].size();
    }
  });
  announce(placement, options_.observer);
  return placement;
}

void Job::startMpi() {
  const std::future<void> started = thread_.post([this] { session_.emplace(launch_); });
  const Stopwatch waited;
  while (!endsWithin(started, kPollInterval)) {
    checkStartUp(Stage::kMpiInit, {}, Seconds(waited.seconds()));
  }
}

std::vector<GpuScan> Job::gatherScans() {
  const std::vector<std::size_t> scanners = scanningRanks(ranks_.value().infos());
  std::vector<GpuScan> scans(scanners.size());
  if (options_.devices.backend == BackendChoice::kCpu) return scans;
  const Awaited asked(scanners.begin(), scanners.end());
  withRanks([&](RankGroup& ranks) {
    for (const std::size_t rank : asked) ranks.send(rank, ScanRequest{});
  });
  const std::vector<Message> replies = gather(Stage::kGpuScan, asked);
  for (std::size_t rank = 0; rank < scans.size(); ++rank) {
    scans[rank] = std::get<GpuScan>(replies[scanners[rank]]);
  }
  return scans;
}

std::vector<Message> Job::gather(Stage stage, Awaited awaited) {
  return withRanks([&](RankGroup& ranks) {
    std::vector<Message> replies(ranks.size());
    const Stopwatch waited;
    while (!awaited.empty()) {
      if (std::optional<Envelope> reply = ranks.receive(kPollInterval)) {
        replies[reply->sender] = std::move(reply->message);
        awaited.erase(reply->sender);
      } else {
        checkStartUp(stage, awaited, Seconds(waited.seconds()));
      }
    }
    return replies;
  });
}

// After a stop, start-up gets a moment to end, because only then can the job shut down in order.
void Job::checkStartUp(Stage stage, const Awaited& awaited, Seconds waited) {
  if (stop_.stop_requested() && !sinceStop_) sinceStop_.emplace();
  const bool stopped = sinceStop_ && Seconds(sinceStop_->seconds()) >= kTimeoutOnceStopped;
  startAbandoned_ = stopped || (waited >= options_.timeout && options_.mayTimeOut(stage, awaited));
  if (stopped) throw StoppedWhileStarting();
  if (startAbandoned_) throw std::runtime_error(lateness(stage, awaited));
}

std::string Job::lateness(Stage stage, const Awaited& awaited) const {
  const double seconds = options_.timeout.count();
  if (stage == Stage::kMpiInit) {
    return fmt::format("MPI did not start within {:g} s: a rank hangs, or cannot be reached",
                       seconds);
  }
  std::vector<std::string> names;
  for (const std::size_t rank : awaited) {
    const std::string& host = ranks_.value().infos()[rank].host;
    names.push_back(fmt::format("rank {}{}", rank, host.empty() ? "" : " (host " + host + ")"));
  }
  const char* event = "no sign of life";
  if (stage == Stage::kGpuScan) event = "the search for GPUs did not end";
  if (stage == Stage::kOpen) event = "the devices did not open";
  return fmt::format("{} within {:g} s on {}", event, seconds, listed(names));
}

void Job::shutDown(int exitCode) {
  if (!ranks_) _exit(exitCode);  // MPI_Init has not returned, so not even MPI_Abort can be called
  withRanks([&](RankGroup& ranks) { stopRanks(ranks, exitCode); });
  if (endsWithin(cleanUp(), kCleanUpTimeout)) return;
  options_.observer.warn("MPI or a driver does not shut down, so the job is ended by force");
  _exit(exitCode);
}

// Returns only if every rank has stopped. Otherwise MPI_Finalize would hang.
void Job::stopRanks(RankGroup& ranks, int exitCode) {
  const Session& session = session_.value();
  if (startAbandoned_) session.abort(exitCode);
  if (hungRanks_.empty()) {
    const bool stopped = stop_.stop_requested();
    const Seconds timeout =
        stopped ? kTimeoutOnceStopped : std::min(shutdownTimeout_, kCleanUpTimeout);
    hungRanks_ = ranks.shutDown([&](const Awaited& awaited, Seconds waited) {
      return waited >= timeout && (stopped || options_.mayTimeOut(Stage::kShutdown, awaited));
    });
    if (hungRanks_.empty()) return;
    if (stopped && !stopsPromptly_) session.abort(exitCode);
  }
  for (const std::size_t rank : hungRanks_) {
    options_.observer.warn(ranks.about(rank, "it does not stop, so the job is ended by force"));
  }
  session.abort(exitCode);
}

std::future<void> Job::cleanUp() {
  return thread_.post([this] {
    ranks_.reset();
    session_.reset();
    handler_.reset();
  });
}

}  // namespace bbp::mpi
