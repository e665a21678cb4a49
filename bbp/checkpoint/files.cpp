#include "bbp/checkpoint/files.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdint>
#include <stdexcept>
#include <system_error>

#include "bbp/checkpoint/format.h"
#include "bbp/checkpoint/framing.h"
#include "bbp/util/file.h"

namespace bbp {
namespace {

[[noreturn]] void throwCannotRead() {
  const int error = errno;
  if (error == ENOENT) throw BadFile(Flaw::kMissing, "does not exist");
  throw BadFile(Flaw::kUnreadable, "cannot be read: " + std::generic_category().message(error));
}

std::string readUpTo(const Descriptor& file, std::size_t size) {
  std::string text(size, '\0');
  std::size_t filled = 0;
  while (filled < size) {
    const ssize_t got = read(file.number(), &text[filled], size - filled);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) throwCannotRead();
    if (got > 0) filled += static_cast<std::size_t>(got);
  }
  text.resize(filled);
  return text;
}

std::string readText(const std::string& path) {
  constexpr std::size_t kEnoughToRecognize = 64;
  const Descriptor file(path, O_RDONLY);
  struct stat status{};
  if (!file.isOpen() || fstat(file.number(), &status) != 0) throwCannotRead();
  if (S_ISDIR(status.st_mode)) throw BadFile(Flaw::kForeign, "is a folder, not a checkpoint");
  if (!S_ISREG(status.st_mode)) throw BadFile(Flaw::kForeign, "is not a regular file");
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size > kMostFileBytes) refuseOversized(readUpTo(file, kEnoughToRecognize));
  return readUpTo(file, size);
}

Loaded loadPrevious(const std::string& path, const BadFile& cause) {
  const std::string previous = followLinks(path) + kPreviousEnding;
  try {
    return {readState(previous), fmt::format("{}; using {} instead", cause.what(), previous)};
  } catch (const BadFile& bad) {
    if (bad.flaw() == Flaw::kMissing) throw cause;
    throw BadFile(Flaw::kDamaged, fmt::format("{}, and {}", cause.what(), bad.what()));
  }
}

bool isStillAt(const Descriptor& file, const std::string& path) {
  struct stat opened{};
  struct stat named{};
  return fstat(file.number(), &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

enum class Lock : std::uint8_t { kHeld, kBusy, kUnsupported };

// By fcntl, since on GPFS the lock of flock does not reach other nodes.
Lock tryToLock(const Descriptor& file) {
  struct flock whole = {};
  whole.l_type = F_WRLCK;
  whole.l_whence = SEEK_SET;
  if (fcntl(file.number(), F_OFD_SETLK, &whole) == 0) return Lock::kHeld;
  return errno == EAGAIN || errno == EACCES ? Lock::kBusy : Lock::kUnsupported;
}

}  // namespace

RunState readState(const std::string& path) {
  try {
    return parseState(readText(path));
  } catch (const BadFile& bad) {
    throw BadFile(bad.flaw(), fmt::format("{} {}", path, bad.what()));
  }
}

Loaded loadState(const std::string& path) {
  try {
    return {readState(path), std::nullopt};
  } catch (const BadFile& bad) {
    if (bad.flaw() != Flaw::kDamaged && bad.flaw() != Flaw::kMissing) throw;
    return loadPrevious(path, bad);
  }
}

bool isIntact(const std::string& path) {
  try {
    checkFraming(readText(path));
    return true;
  } catch (const BadFile&) {
    return false;
  }
}

FileLock::FileLock(const std::string& checkpoint) : path_(checkpoint + kLockEnding) {
  refuseForeignFile(path_, {"the empty lock file", " "});  // a signature that nothing has
  // A run that ends removes the lock file, perhaps just after this one has opened it.
  constexpr int kAttempts = 100;
  for (int i = 0; i < kAttempts; ++i) {
    file_ = Descriptor(path_, O_RDWR | O_CREAT | O_NOFOLLOW);
    if (!file_.isOpen()) throwCannotWrite(checkpoint);
    const Lock lock = tryToLock(file_);
    if (lock == Lock::kBusy) break;
    held_ = lock == Lock::kHeld;
    if (!held_ || isStillAt(file_, path_)) return;
  }
  throw FileInUse(checkpoint + " is in use by another run");
}

FileLock::~FileLock() { unlink(path_.c_str()); }

}  // namespace bbp
