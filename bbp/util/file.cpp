#include "bbp/util/file.h"

#include <sys/stat.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <system_error>

namespace bbp {
namespace {

bool writeAll(const Descriptor& file, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(file.number(), text.data(), text.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

// EINVAL comes from a file system that has no such operation.
bool synced(const Descriptor& file) { return fsync(file.number()) == 0 || errno == EINVAL; }

// The next version of `path`. It is removed unless renamed, so a failed write takes up no room.
struct TemporaryFile {
  const std::string& path;
  std::string name = path + kTemporaryEnding;

  ~TemporaryFile() { unlink(name.c_str()); }

  void write(std::string_view text) const {
    unlink(name.c_str());  // a killed process may have left one
    const Descriptor file(name, O_WRONLY | O_CREAT | O_EXCL);
    if (!file.isOpen()) throwCannotWrite(path);
    struct stat old{};
    if (stat(path.c_str(), &old) == 0) fchmod(file.number(), old.st_mode & ACCESSPERMS);
    if (!writeAll(file, text) || !synced(file)) throwCannotWrite(path);
  }
};

}  // namespace

void throwCannotWrite(const std::string& path) {
  const int error = errno;
  throw std::system_error(error, std::generic_category(), "cannot write " + path);
}

std::string followLinks(const std::string& path) {
  constexpr int kMostLinks = 40;  // as in Linux, which reports a loop when the file is opened
  std::filesystem::path at = path;
  for (int i = 0; i < kMostLinks; ++i) {
    std::error_code notALink;
    const std::filesystem::path target = std::filesystem::read_symlink(at, notALink);
    if (notALink) break;
    at = at.parent_path() / target;
  }
  return at;
}

void refuseForeignFile(const std::string& path, FileKind kind) {
  constexpr std::size_t kStartBytes = 1 << 20;
  std::error_code missing;
  const std::uintmax_t size = std::filesystem::file_size(path, missing);
  if (missing) return;
  std::string start(std::min<std::uintmax_t>(size, kStartBytes), '\0');
  const bool read =
      std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)).good();
  // A crash can leave zeros.
  std::erase_if(start, [](unsigned char c) { return c == 0 || std::isspace(c) != 0; });
  if (read && (start.empty() || start.find(kind.signature) != std::string::npos)) return;
  throw std::runtime_error(path + " would be replaced, but is not " + std::string(kind.name) +
                           " of bbppi: remove it, or choose another name");
}

void checkReplaceable(const std::string& path, FileKind kind) {
  refuseForeignFile(path + kTemporaryEnding, kind);
  // A rename would succeed on a write-protected file.
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) throwCannotWrite(path);
  TemporaryFile{path}.write("\n");
}

void replaceFile(const std::string& path, std::string_view text,
                 const std::optional<std::string>& backup) {
  const TemporaryFile temporary{path};
  temporary.write(text);
  if (backup && std::rename(path.c_str(), backup->c_str()) != 0) throwCannotWrite(*backup);
  if (std::rename(temporary.name.c_str(), path.c_str()) != 0) throwCannotWrite(path);
  // The rename is on the disk only once the folder is synced, which needs permission to read it.
  const Descriptor folder(path.substr(0, path.rfind('/') + 1) + '.', O_RDONLY | O_DIRECTORY);
  if (folder.isOpen() ? !synced(folder) : errno != EACCES) throwCannotWrite(path);
}

}  // namespace bbp
