// How the coordinator reaches its workers, wherever they are.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "bbp/backend.h"
#include "bbp/run/worker.h"
#include "bbp/schedule/protocol.h"
#include "bbp/util/queue.h"
#include "bbp/util/time.h"

namespace bbp {

// Used by one thread.
class Transport {
 public:
  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  // Never waits. Orders reach a worker in the sequence they were sent.
  virtual void send(const Order& order) = 0;

  // Sleeps until a reply comes, or for at most `timeout`.
  virtual std::optional<Reply> receive(Seconds timeout) = 0;

  // Seconds from some fixed moment. A simulation has its own.
  [[nodiscard]] virtual double now() const { return clock_.seconds(); }

 private:
  Stopwatch clock_;
};

// The workers of this process.
class LocalTransport final : public Transport {
 public:
  // Starts one worker for each back end, numbered from `firstWorker`.
  explicit LocalTransport(std::vector<std::unique_ptr<Backend>> backends, WorkerId firstWorker = 0);
  ~LocalTransport() override;

  void send(const Order& order) override;
  std::optional<Reply> receive(Seconds timeout) override;

  // Abandons all tasks, and tells whether every worker ended within `timeout`. The destructor
  // waits for them without a limit.
  [[nodiscard]] bool stop(Seconds timeout);

 private:
  WorkerId firstWorker_;
  BlockingQueue<Reply> replies_;
  std::deque<Worker> workers_;  // last, because they post until they end
};

}  // namespace bbp
