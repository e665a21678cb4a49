// The checkpoint of a run: locked while the run lasts, read once, and saved many times.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "bbp/checkpoint/files.h"

namespace bbp {

// The file behind any links. Throws for a folder or a device, beside which no lock may be made.
std::string checkedPath(const std::string& path);

std::string warningOfNoLock(const std::string& path);

// Used by one thread, on which `warn` is called. Failures are std::runtime_error. The destructor
// lets the last background save finish.
class Checkpoint {
 public:
  using Warn = std::function<void(const std::string&)>;

  // Locks the file against other runs, checks that it can be written, and reads it or, if it is
  // damaged, the previous one. It changes neither, whether it throws or not.
  Checkpoint(const std::string& path, Warn warn);

  // Nothing if there was no file.
  [[nodiscard]] const std::optional<RunState>& found() const { return found_; }

  // Returns at once, and writes in the background; a later state replaces one that still waits.
  // If an earlier write failed, it warns: once for each cause, until a write succeeds.
  void saveSoon(RunState state);

  // Returns when `state` is on the disk. If it throws, the last good file is still there.
  void save(const RunState& state);

 private:
  void write(const RunState& state);
  void saveInBackground(const std::stop_token& stop);

  std::string path_;
  Warn warn_;
  FileLock lock_;
  std::optional<RunState> found_;
  bool fileIsGood_ = false;  // it was loaded or written by this run

  std::mutex mutex_;  // guards the next three
  std::optional<RunState> waiting_;
  bool saving_ = false;
  std::optional<std::string> newFailure_;
  std::condition_variable_any changed_;
  std::jthread thread_;  // last, so that it ends before the rest
};

}  // namespace bbp
