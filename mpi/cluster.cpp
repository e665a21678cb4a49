#include "mpi/cluster.h"

#include <exception>
#include <optional>
#include <stdexcept>
#include <utility>

#include "bbp/run/jobs.h"
#include "bbp/run/local_transport.h"
#include "bbp/run/naming.h"
#include "bbp/run/run.h"
#include "mpi/devices.h"
#include "mpi/follower.h"
#include "mpi/launcher.h"
#include "mpi/leader.h"
#include "mpi/session.h"
#include "mpi/site.h"
#include "mpi/watchdog.h"

namespace bbp::mpi {
namespace {

// A stopped run is to end within half a second, whether it is starting or has a device that hangs.
constexpr Seconds kPatienceOnceStopped{0.25};

// A sound device stops within some tens of milliseconds.
constexpr Seconds kPatienceWithDevices{2};

// For MPI_Finalize on thousands of ranks, and for drivers to free their memory.
constexpr Seconds kPatienceWithCleanUp{30};

// For a check that comes out the same on every rank: all give up, and only rank 0 says why.
template <class Check>
bool passes(const Launch& launch, Check check) {
  try {
    check();
    return true;
  } catch (const std::exception&) {
    if (launch.rank == 0) throw;
    return false;
  }
}

void checkDevices(const DeviceRequest& devices) {
  if (devices.threads && *devices.threads < 1) {
    throw std::invalid_argument("a run needs at least one thread");
  }
  if (devices.gpus && devices.gpus->empty()) throw std::invalid_argument("no GPU is listed");
}

// This process's part in the job, from the start of MPI to its end.
class Rank {
 public:
  Rank(const Launch& launch, Request request, DeviceRequest wanted, const Reporter& reporter)
      : launch_(launch),
        request_(std::move(request)),
        wanted_(std::move(wanted)),
        reporter_(&reporter) {
    request_.stop = stop_.get_token();
  }

  void requestStop() { stop_.request_stop(); }

  int run(const DeviceFactory& factory) {
    const Site site = inspectSite(launch_);
    if (launch_.needsMpi()) addToProcessEnvironment(quickStartSettings(processEnvironment));
    Devices devices(factory, wanted_, launch_.firstOnHost);
    if (launch_.rank == 0) watchStartUp();
    Session session(launch_);
    if (!passes(launch_, [&] { checkConnected(launch_, static_cast<int>(session.size())); })) {
      return 0;
    }
    if (session.rank() == kLeader) return lead(session, devices, site);
    Follower(session, devices, request_.stop).follow(site);
    return 0;
  }

 private:
  int lead(Session& session, Devices& devices, const Site& site) {
    Leader leader(session, devices, stop_);
    const int code = conclude([&] {
      setUp(leader, site);
      return leader.run(request_, reporter_->observer);
    });
    const std::vector<std::size_t> hung =
        leader.dismiss(stop_.stop_requested() ? kPatienceOnceStopped : kPatienceWithDevices);
    for (const std::size_t rank : hung) {
      warn(onRank(leader.hostOf(rank), static_cast<int>(rank),
                  "it does not stop, so the job is ended by force"));
    }
    if (!hung.empty()) session.abort(code);
    watchCleanUp(code);
    return code;
  }

  // However it ends, only this thread reports afterwards.
  void setUp(Leader& leader, const Site& site) {
    const std::optional<Watchdog> startUpWatch = std::exchange(watchdog_, std::nullopt);
    leader.setUp(wanted_, site, reporter_->observer);
  }

  template <class Compute>
  [[nodiscard]] int conclude(Compute compute) const {
    try {
      return reporter_->result(compute());
    } catch (const std::exception& error) {
      return reporter_->failure(error);
    }
  }

  void watchStartUp() {
    const auto giveUp = [this] { return conclude([this] { return runStopped(); }); };
    watchdog_.emplace(kPatienceOnceStopped, giveUp, request_.stop);
  }

  // Leaves the checkpoint, and the result, of a run that is stopped before it gives any order.
  [[nodiscard]] Result runStopped() const {
    LocalTransport nobody({});
    Result result = runOnWorkers(request_, nobody, {}, reporter_->observer);
    result.ranks = launch_.size.value_or(1);
    return result;
  }

  void watchCleanUp(int code) {
    watchdog_.emplace(kPatienceWithCleanUp, [code, this] {
      warn("MPI or a driver does not shut down, so the job is ended by force");
      return code;
    });
  }

  void warn(const std::string& text) const {
    if (reporter_->observer.warning) reporter_->observer.warning(text);
  }

  Launch launch_;
  Request request_;
  DeviceRequest wanted_;
  const Reporter* reporter_;
  std::stop_source stop_;
  std::optional<Watchdog> watchdog_;  // last, because its thread uses the others
};

}  // namespace

int launcherRank() { return detectLaunch(processEnvironment).rank; }

int runOnCluster(const Request& request, const DeviceRequest& devices, const DeviceFactory& factory,
                 const Reporter& reporter) {
  const Launch launch = detectLaunch(processEnvironment);
  const auto checkBeforeStarting = [&] {
    checkRequest(request);
    checkDevices(devices);
    if (!launch.byMpiLauncher) checkConnected(launch, 1);
  };
  if (!passes(launch, checkBeforeStarting)) return 0;

  Rank rank(launch, request, devices, reporter);
  const std::stop_callback forward(request.stop, [&rank] { rank.requestStop(); });
  return rank.run(factory);
}

}  // namespace bbp::mpi
