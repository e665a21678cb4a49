// The session of a build without MPI. It always has one rank, so checkConnected() refuses a launch
// of several.
#include <unistd.h>

#include <stdexcept>
#include <thread>

#include "mpi/session.h"

namespace bbp::mpi {

struct Session::Transfer {};

Session::Session(const Launch& /*launch*/) : usesMpi_(false) {}

Session::~Session() = default;

// NOLINTBEGIN(readability-convert-member-functions-to-static): session.cpp needs them as members
void Session::send(std::size_t /*receiver*/, const Message& /*message*/) {
  throw std::logic_error("there is no other rank");
}

std::optional<Envelope> Session::poll() { return std::nullopt; }

std::optional<Envelope> Session::receive(Seconds timeout) {
  std::this_thread::sleep_for(timeout);
  return std::nullopt;
}

Envelope Session::receive() { throw std::logic_error("there is no other rank"); }

void Session::abort(int exitCode) const { _exit(exitCode); }

Seconds Session::pollInterval() const { return Seconds(2e-3); }
// NOLINTEND(readability-convert-member-functions-to-static)

void abandonJob(int exitCode) { _exit(exitCode); }

const char* whyUnconnected() {
  return "this bbppi was built without MPI: start it once, without a launcher, and it uses every "
         "GPU of the machine. For a cluster, build it with -DBBPPI_MPI=ON";
}

}  // namespace bbp::mpi
