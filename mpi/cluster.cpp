#include "mpi/cluster.h"

#include <exception>
#include <stdexcept>

#include "bbp/run/jobs.h"
#include "mpi/devices.h"
#include "mpi/follower.h"
#include "mpi/launcher.h"
#include "mpi/leader.h"
#include "mpi/session.h"
#include "mpi/site.h"

namespace bbp::mpi {
namespace {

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

}  // namespace

int launcherRank() { return detectLaunch(processEnvironment).rank; }

std::optional<Result> runOnCluster(const Request& request, const DeviceRequest& devices,
                                   const Observer& observer, const DeviceFactory& factory) {
  const Launch launch = detectLaunch(processEnvironment);
  const auto checkBeforeStarting = [&] {
    checkRequest(request);
    checkDevices(devices);
    if (!launch.byMpiLauncher) checkConnected(launch, 1);
  };
  if (!passes(launch, checkBeforeStarting)) return std::nullopt;

  const Site site = inspectSite(launch);
  if (launch.needsMpi()) addToProcessEnvironment(quickStartSettings(processEnvironment));
  Devices own(factory, devices, launch.firstOnHost);
  Session session(launch);
  if (!passes(launch, [&] { checkConnected(launch, static_cast<int>(session.size())); })) {
    return std::nullopt;
  }

  if (session.rank() == kLeader) return Leader(session, own).lead(request, devices, site, observer);
  Follower(session, own).follow(site);
  return std::nullopt;
}

}  // namespace bbp::mpi
