#include "mpi/run/run.h"

#include <memory>
#include <optional>
#include <utility>

#include "bbp/run/run.h"
#include "bbp/run/transport.h"

namespace bbp::mpi {
namespace {

// One rank's part in a run: it opens its devices, and has a worker drive each.
class RunHandler final : public MessageHandler {
 public:
  RunHandler(const DeviceFactory& factory, const DeviceRequest& request, bool firstOnHost)
      : devices_(factory, request, firstOnHost) {}

  void handle(const Message& message) override {
    if (std::holds_alternative<ScanRequest>(message)) {
      replyLater([this] { return devices_.scan(); });
    } else if (const auto* assignment = std::get_if<DeviceAssignment>(&message)) {
      replyLater([this, own = *assignment] { return open(own); });
    } else {
      workers_.value().send(std::get<Order>(message));
    }
  }

 private:
  Ready open(const DeviceAssignment& assignment) {
    std::vector<std::unique_ptr<Backend>> backends = devices_.open(assignment.assigned);
    Ready ready;
    for (const auto& backend : backends) ready.devices.push_back(backend->info());
    if (!backends.empty()) workers_.emplace(std::move(backends), assignment.firstDevice);
    return ready;
  }

  [[nodiscard]] bool hasDevices() const override { return workers_.has_value(); }

  std::optional<Message> nextDeviceReport(Seconds timeout) override {
    std::optional<Reply> reply = workers_.value().receive(timeout);
    if (!reply) return std::nullopt;
    return std::visit([](auto& body) -> Message { return std::move(body); }, *reply);
  }

  bool stopDevices(Seconds timeout) override { return workers_.value().stop(timeout); }

  LocalDevices devices_;
  std::optional<LocalTransport> workers_;  // none on a spare rank
};

// The coordinator's way to the workers of every rank.
class JobTransport final : public Transport {
 public:
  JobTransport(RankGroup& ranks, const std::vector<WorkerReport>& workers)
      : ranks_(&ranks), workers_(&workers) {}

  void send(const Order& order) override {
    ranks_->send(static_cast<std::size_t>(workers_->at(order.worker).rank), order);
  }

  std::optional<Reply> receive(Seconds timeout) override {
    std::optional<Envelope> reply = ranks_->receive(timeout, workers_->back().rank != 0);
    if (!reply) return std::nullopt;
    if (auto* answer = std::get_if<Answer>(&reply->message)) return std::move(*answer);
    return std::get<WorkerFailure>(std::move(reply->message));
  }

 private:
  RankGroup* ranks_;
  const std::vector<WorkerReport>* workers_;  // in the order of the ranks
};

}  // namespace

RunJob::RunJob(const JobOptions& options, const DeviceFactory& factory)
    : Job(options, [&](bool firstOnHost) {
        return std::make_unique<RunHandler>(factory, options.devices, firstOnHost);
      }) {}

void RunJob::start() {
  try {
    const Placement placement = startRanks();
    Awaited ranks;
    for (std::size_t rank = 0; rank < placement.hosts.size(); ++rank) ranks.insert(rank);
    const std::vector<Message> replies = gather(Stage::kOpen, ranks);
    for (const std::size_t rank : ranks) {
      for (const DeviceInfo& device : std::get<Ready>(replies[rank]).devices) {
        workers_.push_back({{static_cast<int>(rank), placement.hosts[rank], device}});
      }
    }
  } catch (const StoppedWhileStarting&) {
    return;  // run() still has to save the checkpoint, and to give a result
  }
}

std::vector<DeviceInfo> RunJob::localDevices() const {
  std::vector<DeviceInfo> devices;
  for (const WorkerReport& worker : workers_) {
    if (worker.rank == 0) devices.push_back(worker.info);
  }
  return devices;
}

template <class Function>
auto RunJob::withTransport(Function function) {
  if (workers_.empty()) {
    LocalTransport noWorkers({});
    return function(noWorkers);
  }
  return withRanks([&](RankGroup& ranks) {
    rankCount_ = static_cast<int>(ranks.size());
    JobTransport transport(ranks, workers_);
    return function(transport);
  });
}

Result RunJob::run(Request request) {
  request.stop = stopToken();
  Result result = withTransport([&](Transport& transport) {
    return runOnWorkers(request, transport, workers_, options().observer);
  });
  for (WorkerId id = 0; id < workers_.size(); ++id) {
    workers_[id].retired = result.workers[id].retired;
  }
  result.ranks = rankCount_;
  return result;
}

AuditResult RunJob::audit(std::span<const RecordOfSum> records) {
  return withTransport([&](Transport& transport) {
    return auditOnWorkers(records, stopToken(), transport, workers_, options().observer);
  });
}

WindowsResult RunJob::windows(WindowsRequest request, const DigitSink& sink) {
  request.common.stop = stopToken();
  return withTransport([&](Transport& transport) {
    return computeWindows(request, transport, workers_, options().observer, sink);
  });
}

}  // namespace bbp::mpi
