// Reading and locking checkpoint files. A reader needs no lock: a save only renames whole files.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "bbp/checkpoint/state.h"
#include "bbp/util/file.h"

namespace bbp {

// Side files are named after the checkpoint, with one of these endings or kTemporaryEnding. They
// are beside the target of a symbolic link, so that all links to one file share one lock.
inline constexpr const char* kPreviousEnding = ".previous";
inline constexpr const char* kLockEnding = ".in-use";

// A plan gives this ending to a file that cannot be read, and has its range computed again.
inline constexpr const char* kDamagedEnding = ".damaged";

// Its first line and its last both begin so.
inline constexpr FileKind kCheckpointKind{"a checkpoint", "bbppi-c"};

// Whether a run on another checkpoint would remove a file of this name.
inline bool isTransient(const std::string& path) {
  return path.ends_with(kTemporaryEnding) || path.ends_with(kLockEnding);
}

// Throws BadFile, which names the file.
RunState readState(const std::string& path);

struct Loaded {
  RunState state;
  std::optional<std::string> fallback;  // a warning, if the state is that of the previous file
};

// The file or, if it is damaged or missing, the previous one. Throws BadFile, which names the file.
Loaded loadState(const std::string& path);

// Whether the checksum of the file is right. It does not fall back on the previous file.
bool isIntact(const std::string& path);

class FileInUse : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Stops two runs from sharing a checkpoint. The kernel holds the lock, so it ends with the process.
// It is on a side file, since every save replaces the checkpoint itself.
class FileLock {
 public:
  // Throws FileInUse if another run has the lock, or if the side file cannot be made, another
  // error.
  explicit FileLock(const std::string& checkpoint);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  // False on a file system without locks.
  [[nodiscard]] bool isHeld() const { return held_; }

 private:
  std::string path_;
  Descriptor file_;
  bool held_ = false;
};

}  // namespace bbp
