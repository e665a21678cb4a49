#include "mpi/session.h"

#include <mpi.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <set>
#include <thread>
#include <utility>
#include <vector>

namespace bbp::mpi {
namespace {

// MPI keeps the order of messages that share a tag.
constexpr int kTag = 0;

// Pauses grow with the silence, so a quick exchange stays quick and a long wait costs nothing.
constexpr double kPauseOverSilence = 1.0 / 16;
constexpr Seconds kShortestPause{50e-6};
constexpr Seconds kLongestBusyPause{2e-3};
constexpr Seconds kLongestIdlePause{20e-3};

// Followers that have opened no device answer a Shutdown at once.
constexpr Seconds kAbandonTimeout{10};

std::optional<MPI_Status> probe() {
  // Open MPI probes before it reads the network, so one call would miss a fresh message.
  for (int attempt = 0; attempt < 2; ++attempt) {
    int found = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, kTag, MPI_COMM_WORLD, &found, &status);
    if (found != 0) return status;
  }
  return std::nullopt;
}

}  // namespace

struct Session::Transfer {
  std::size_t peer = 0;
  std::vector<std::uint8_t> bytes;
  MPI_Request request = MPI_REQUEST_NULL;

  bool hasEnded() {
    int ended = 0;
    MPI_Test(&request, &ended, MPI_STATUS_IGNORE);
    return ended != 0;
  }
};

Session::Session(const Launch& launch) : usesMpi_(launch.needsMpi()) {
  if (!usesMpi_) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  silence_ = {};
}

Session::~Session() {
  if (!usesMpi_) return;
  for (forgetDelivered(); !outgoing_.empty(); forgetDelivered()) {
    std::this_thread::sleep_for(pollInterval());
  }
  MPI_Finalize();
}

void Session::send(std::size_t receiver, const Message& message) {
  outgoing_.push_back({receiver, encode(message)});
  Transfer& outgoing = outgoing_.back();
  MPI_Isend(outgoing.bytes.data(), static_cast<int>(outgoing.bytes.size()), MPI_BYTE,
            static_cast<int>(receiver), kTag, MPI_COMM_WORLD, &outgoing.request);
  silence_ = {};
}

std::optional<Envelope> Session::poll() {
  if (!usesMpi_) return std::nullopt;
  forgetDelivered();
  startReceiving();
  std::set<std::size_t> unfinished;  // senders whose later messages have to wait
  for (auto incoming = incoming_.begin(); incoming != incoming_.end(); ++incoming) {
    if (!unfinished.contains(incoming->peer) && incoming->hasEnded()) {
      const Transfer received = std::move(*incoming);
      incoming_.erase(incoming);
      silence_ = {};
      return Envelope{received.peer, decode(received.bytes)};
    }
    unfinished.insert(incoming->peer);
  }
  return std::nullopt;
}

std::optional<Envelope> Session::receive(Seconds timeout) {
  const Stopwatch waited;
  while (true) {
    if (std::optional<Envelope> envelope = poll()) return envelope;
    if (waited.seconds() >= timeout.count()) return std::nullopt;
    std::this_thread::sleep_for(pause(kLongestIdlePause));
  }
}

Envelope Session::receive() { return receive(Seconds::max()).value(); }

void Session::abort(int exitCode) const {
  if (usesMpi_) MPI_Abort(MPI_COMM_WORLD, exitCode);
  _exit(exitCode);
}

Seconds Session::pollInterval() const { return pause(kLongestBusyPause); }

Seconds Session::pause(Seconds longest) const {
  return std::clamp(Seconds(silence_.seconds() * kPauseOverSilence), kShortestPause, longest);
}

void Session::forgetDelivered() {
  outgoing_.remove_if([](Transfer& outgoing) { return outgoing.hasEnded(); });
}

// A long message comes in pieces, and its sender may freeze between two of them.
void Session::startReceiving() {
  while (const std::optional<MPI_Status> status = probe()) {
    int size = 0;
    MPI_Get_count(&*status, MPI_BYTE, &size);
    Transfer& incoming = incoming_.emplace_back();
    incoming.peer = static_cast<std::size_t>(status->MPI_SOURCE);
    incoming.bytes.resize(static_cast<std::size_t>(size));
    MPI_Irecv(incoming.bytes.data(), size, MPI_BYTE, status->MPI_SOURCE, kTag, MPI_COMM_WORLD,
              &incoming.request);
    silence_ = {};
  }
}

const char* whyUnconnected() {
  return "MPI does not connect them: use `srun --mpi=pmix`, or the mpirun of the MPI that bbppi "
         "was built with";
}

void abandonJob(int exitCode) {
  const Launch launch = detectLaunch(processEnvironment);
  prepareEnvironment(launch);
  {
    Session session(launch);
    const auto ranks = static_cast<std::size_t>(session.size());
    for (std::size_t rank = 1; rank < ranks; ++rank) session.send(rank, Shutdown{});
    for (std::size_t running = ranks - 1; running > 0;) {
      const std::optional<Envelope> reply = session.receive(kAbandonTimeout);
      if (!reply) session.abort(exitCode);
      if (std::holds_alternative<Shutdown>(reply->message)) --running;
    }
  }
  _exit(exitCode);
}

}  // namespace bbp::mpi
