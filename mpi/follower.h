// Every rank but 0: it does as the leader says, and relays between the leader and its own workers.
#pragma once

#include <optional>
#include <stop_token>
#include <utility>

#include "bbp/run/local_transport.h"
#include "mpi/devices.h"
#include "mpi/session.h"

namespace bbp::mpi {

class Follower {
 public:
  // It tells the leader of `stop`, and goes on until dismissed.
  Follower(Session& session, Devices& devices, std::stop_token stop)
      : session_(&session), devices_(&devices), stop_(std::move(stop)) {}

  // Returns when dismissed. A failure is sent to the leader, not thrown.
  void follow(const Site& site);

 private:
  void obeyUntilFarewell();
  Message nextMessage();
  void passOnStop();
  void passOnReply();
  void takeUp(const Appointment& appointment);

  Session* session_;
  Devices* devices_;
  std::stop_token stop_;
  std::optional<LocalTransport> workers_;  // none on a spare rank
};

}  // namespace bbp::mpi
