#include "bbp/checkpoint/checkpoint.h"

#include <cerrno>
#include <exception>
#include <filesystem>
#include <stdexcept>
#include <utility>

#include "bbp/checkpoint/format.h"
#include "bbp/checkpoint/framing.h"

namespace bbp {

std::string checkedPath(const std::string& path) {
  if (path.empty()) throw std::runtime_error("the name of the checkpoint is empty");
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(path, ignored);
  if (is_directory(status)) throw std::runtime_error(path + " is a folder, not a checkpoint");
  if (is_other(status)) throw std::runtime_error(path + " is not a regular file");
  std::string target = followLinks(path);
  if (isTransient(target)) throw std::runtime_error(path + " is named like a side file");
  return target;
}

std::string warningOfNoLock(const std::string& path) {
  return "the file system cannot lock " + path + ": start no other run on it";
}

Checkpoint::Checkpoint(const std::string& path, Warn warn)
    : path_(checkedPath(path)), warn_(std::move(warn)), lock_(path_) {
  if (!warn_) warn_ = [](const std::string&) {};
  if (!lock_.isHeld()) warn_(warningOfNoLock(path_));
  std::optional<std::string> fallback;
  try {
    Loaded loaded = loadState(path_);
    found_ = std::move(loaded.state);
    fallback = std::move(loaded.fallback);
    fileIsGood_ = !fallback;
  } catch (const BadFile& bad) {
    if (bad.flaw() != Flaw::kMissing) throw;
  }
  checkReplaceable(path_, kCheckpointKind);
  const std::string previous = path_ + kPreviousEnding;  // may be too long for a name
  if (access(previous.c_str(), F_OK) != 0 && errno != ENOENT) throwCannotWrite(previous);
  refuseForeignFile(previous, kCheckpointKind);
  if (fallback) warn_(*fallback);
  thread_ = std::jthread([this](const std::stop_token& stop) { saveInBackground(stop); });
}

void Checkpoint::saveSoon(RunState state) {
  std::unique_lock lock(mutex_);
  const std::optional<std::string> failure = std::exchange(newFailure_, std::nullopt);
  waiting_ = std::move(state);
  changed_.notify_all();
  lock.unlock();
  if (failure)
    warn_(*failure + "; the last good checkpoint is kept, and every save will try again");
}

void Checkpoint::save(const RunState& state) {
  std::unique_lock lock(mutex_);
  waiting_.reset();
  changed_.wait(lock, [this] { return !saving_; });
  write(state);
}

void Checkpoint::write(const RunState& state) {
  const std::string text = formatState(state);
  // A file that has been damaged since it was written must not replace the previous one.
  const bool keepOld = fileIsGood_ && isIntact(path_);
  replaceFile(path_, text, keepOld ? std::optional(path_ + kPreviousEnding) : std::nullopt);
  fileIsGood_ = true;
}

void Checkpoint::saveInBackground(const std::stop_token& stop) {
  std::optional<std::string> lastFailure;
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return waiting_.has_value(); })) {
    std::optional<RunState> state = std::exchange(waiting_, std::nullopt);
    saving_ = true;
    lock.unlock();
    std::optional<std::string> failure;
    try {
      write(*state);
    } catch (const std::exception& error) {
      failure = error.what();
    }
    state.reset();  // freeing a large state under the lock would delay the run
    lock.lock();
    saving_ = false;
    if (failure && failure != lastFailure) newFailure_ = failure;
    lastFailure = failure;
    changed_.notify_all();
  }
}

}  // namespace bbp
