// Writing files so that a crash never leaves half of one. Failures are std::system_error.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace bbp {

// An open file that closes itself.
class Descriptor {
 public:
  Descriptor() = default;

  // If it fails, errno says why. It never waits for the other end of a FIFO.
  Descriptor(const std::string& path, int flags)
      : number_(open(path.c_str(), flags | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0666)) {}

  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (isOpen()) close(number_);
  }

  [[nodiscard]] bool isOpen() const { return number_ >= 0; }
  [[nodiscard]] int number() const { return number_; }

 private:
  int number_ = -1;
};

// For a system call that has just failed.
[[noreturn]] void throwCannotWrite(const std::string& path);

// The target of `path` if it is a symbolic link, even if no file is there yet; otherwise `path`.
std::string followLinks(const std::string& path);

inline constexpr const char* kTemporaryEnding = ".writing";

// A kind of file that this program writes.
struct FileKind {
  std::string_view name;       // "a checkpoint"
  std::string_view signature;  // near the start of every such file, once blanks are taken out
};

// Throws std::runtime_error unless `path` is missing, blank or of that kind, and so may be lost.
void refuseForeignFile(const std::string& path, FileKind kind);

// Throws if `path` is write-protected, or no file can be written beside it, or the temporary file
// would replace one of another kind. It changes nothing.
void checkReplaceable(const std::string& path, FileKind kind);

// Writes a temporary file, syncs it, and renames it to `path`, which must not be a symbolic link.
// With `backup`, the old file is first renamed to that.
void replaceFile(const std::string& path, std::string_view text,
                 const std::optional<std::string>& backup = {});

}  // namespace bbp
