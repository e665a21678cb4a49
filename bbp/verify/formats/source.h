// The bytes of a file, a pipe or standard input: unpacked, and in UTF-8.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

namespace bbp::formats {

// The limit for what is held in memory: any text but a file of digits, and the start of a pipe.
inline constexpr std::size_t kMostMebibytes = 16;

// How much is read at a time.
inline constexpr std::size_t kPieceBytes = std::size_t{1} << 16;

// For messages.
std::string nameOfInput(const std::string& path);

// Bytes that come only in order.
class ByteStream {
 public:
  virtual ~ByteStream() = default;

  // Appends to `bytes`. False at the end.
  virtual bool readOn(std::string& bytes) = 0;

  [[nodiscard]] virtual bool canRestart() const = 0;
  virtual void restart() = 0;

  // Whether its end may show that bytes before it were damaged.
  [[nodiscard]] virtual bool hasChecksum() const = 0;
};

class Source {
 public:
  // "-" is standard input. It unpacks an archive and drops a byte order mark. If that is of UTF-16
  // or UTF-32, the text is converted.
  static Source open(const std::string& path);

  // Reads `content` in place of what the file holds.
  Source(std::string path, std::string content);

  // Fewer than `count` only at the end, and valid until the next call. Unless it can go back, the
  // offsets must not fall once a call has reached past the first kMostMebibytes.
  std::string_view view(std::uint64_t offset, std::size_t count);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string name() const { return nameOfInput(path_); }

  // Only a pipe of more than kMostMebibytes cannot. A large archive does so by starting again.
  [[nodiscard]] bool canGoBack() const { return size_ || stream_->canRestart(); }

  // Known if any part can be read at once: in a plain file, and in all up to kMostMebibytes.
  [[nodiscard]] std::optional<std::uint64_t> size() const;

  // Whether checkRest() has anything to do.
  [[nodiscard]] bool hasChecksum() const { return !size_ && stream_->hasChecksum(); }

  // Reads a large archive to its end, and refuses it if it is damaged or the reading is stopped.
  void checkRest(const std::stop_token& stop = {});

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  explicit Source(std::string path);
  void start(std::unique_ptr<ByteStream> stream);

  std::string path_;
  File file_{nullptr, nullptr};  // a plain file
  std::unique_ptr<ByteStream> stream_;
  std::optional<std::uint64_t> size_;
  std::size_t markBytes_ = 0;
  std::string held_;
  std::uint64_t heldFrom_ = 0;
  bool ended_ = true;  // whether held_ reaches the end of stream_
};

}  // namespace bbp::formats
