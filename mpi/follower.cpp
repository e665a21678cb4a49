#include "mpi/follower.h"

#include <exception>
#include <utility>

#include "bbp/run/naming.h"

namespace bbp::mpi {
namespace {

// How often a rank that waits looks up.
constexpr Seconds kGlance{0.02};

}  // namespace

void Follower::follow(const Site& site) {
  try {
    session_->send(kLeader, site);
    obeyUntilFarewell();
  } catch (const std::exception& error) {
    const auto rank = static_cast<int>(session_->rank());
    session_->send(kLeader, RankFailure{onRank(site.host, rank, error.what())});
    while (!std::holds_alternative<Farewell>(session_->receive().message)) {
    }
  }
  // If a device hangs, the leader misses this rank's Farewell and ends the job.
  while (workers_ && !workers_->stop(kGlance)) {
  }
  session_->send(kLeader, Farewell{});
  session_->flush();
}

void Follower::obeyUntilFarewell() {
  while (true) {
    const Message message = nextMessage();
    if (std::holds_alternative<Farewell>(message)) return;
    if (std::holds_alternative<SurveyRequest>(message)) {
      session_->send(kLeader, devices_->survey());
    } else if (const auto* appointment = std::get_if<Appointment>(&message)) {
      takeUp(*appointment);
    } else if (workers_) {
      workers_->send(std::get<Order>(message));
    }
  }
}

Message Follower::nextMessage() {
  while (true) {
    passOnStop();
    std::optional<Envelope> envelope = workers_ ? session_->poll() : session_->receive(kGlance);
    if (envelope) return std::move(envelope->message);
    if (workers_) passOnReply();
  }
}

void Follower::passOnStop() {
  if (!stop_.stop_requested()) return;
  session_->send(kLeader, StopRequest{});
  stop_ = {};
}

// It sleeps on the workers and not on MPI, so that a reply leaves as soon as it is made.
void Follower::passOnReply() {
  if (const std::optional<Reply> reply = workers_->receive(session_->pollInterval())) {
    std::visit([this](const auto& body) { session_->send(kLeader, body); }, *reply);
  }
}

void Follower::takeUp(const Appointment& appointment) {
  std::vector<std::unique_ptr<Backend>> backends = devices_->open(appointment.role);
  const Ready ready = readyWith(backends);
  if (!backends.empty()) workers_.emplace(std::move(backends), appointment.firstWorker);
  session_->send(kLeader, ready);
}

}  // namespace bbp::mpi
