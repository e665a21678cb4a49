#include "mpi/follower.h"

#include <exception>
#include <utility>

#include "bbp/run/naming.h"

namespace bbp::mpi {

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

// While it waits, the workers' replies are passed on as soon as they are made.
Message Follower::nextMessage() {
  if (!workers_) return session_->receive().message;
  while (true) {
    if (std::optional<Envelope> envelope = session_->poll()) return std::move(envelope->message);
    if (const std::optional<Reply> reply = workers_->receive(session_->pollInterval())) {
      std::visit([this](const auto& body) { session_->send(kLeader, body); }, *reply);
    }
  }
}

void Follower::takeUp(const Appointment& appointment) {
  std::vector<std::unique_ptr<Backend>> backends = devices_->open(appointment.role);
  const Ready ready = readyWith(backends);
  if (!backends.empty()) workers_.emplace(std::move(backends), appointment.firstWorker);
  session_->send(kLeader, ready);
}

}  // namespace bbp::mpi
