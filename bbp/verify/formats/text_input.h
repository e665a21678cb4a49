// Reads a file, a pipe or standard input in pieces, and splits text into lines.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bbp::formats {

// The limit for what is held in memory: any text but a file of digits, and the start of a pipe.
inline constexpr std::size_t kMostMebibytes = 16;

// For messages.
std::string nameOfInput(const std::string& path);

// Drops a byte order mark. If that is of UTF-16 or UTF-32, the text is converted to UTF-8.
class Source {
 public:
  // "-" is standard input.
  explicit Source(const std::string& path);

  // Reads `content` in place of what the file holds.
  Source(std::string path, std::string content);

  // The first piece is long enough to tell the kind of file. Only the end gives an empty one.
  [[nodiscard]] std::string_view piece() const { return piece_; }
  void advance();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string name() const { return nameOfInput(path_); }

  // Only a pipe of more than kMostMebibytes cannot.
  [[nodiscard]] bool canGoBack() const { return bytes_.has_value(); }

  // Where piece() begins, unless that is inside a character. The first begins at 0.
  [[nodiscard]] std::optional<std::uint64_t> offset() const { return offset_; }
  void goTo(std::uint64_t offset);

  // The number of bytes after the mark, if it can go back and needs no decoding.
  [[nodiscard]] std::optional<std::uint64_t> size() const;

  // Needs offset + count <= size(). It does not move the reading position.
  [[nodiscard]] std::string bytesAt(std::uint64_t offset, std::size_t count) const;

 private:
  void holdStartOfPipe();
  void readPiece();
  void decodePiece();

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::optional<std::string> held_;     // the start of a pipe
  std::optional<std::uint64_t> bytes_;  // of the whole file
  std::uint64_t next_ = 0;              // the next byte to read
  const char* encoding_ = nullptr;
  std::size_t markBytes_ = 0;
  std::optional<std::uint64_t> offset_ = 0;
  std::string piece_;
  std::string undecoded_;  // the start of a character that ends in the next piece
};

struct Line {
  std::size_t number = 1;
  std::string_view text;  // with its blanks, which may be empty cells
  bool ended = true;      // only the last line may lack its end

  // "line 7"
  [[nodiscard]] std::string name() const;

  // What follows the colon, in a line like "Constant:  Pi". `label` is in lower case.
  [[nodiscard]] std::optional<std::string_view> valueOf(std::string_view label) const;
};

using Lines = std::vector<Line>;

// The lines that are not blank. They end with LF, CRLF or CR, and point into `content`.
Lines linesOf(std::string_view content);

std::string lowered(std::string_view words);

}  // namespace bbp::formats
