// Every rank but 0: it does as the leader says, and relays between the leader and its own workers.
#pragma once

#include <optional>

#include "bbp/run/local_transport.h"
#include "mpi/devices.h"
#include "mpi/session.h"

namespace bbp::mpi {

class Follower {
 public:
  Follower(Session& session, Devices& devices) : session_(&session), devices_(&devices) {}

  // Returns when dismissed. A failure is sent to the leader, not thrown.
  void follow(const Site& site);

 private:
  void obeyUntilFarewell();
  Message nextMessage();
  void takeUp(const Appointment& appointment);

  Session* session_;
  Devices* devices_;
  std::optional<LocalTransport> workers_;  // none on a spare rank
};

}  // namespace bbp::mpi
