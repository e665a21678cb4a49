#include "bbp/verify/formats/text_input.h"

#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <utility>

#include "bbp/util/text.h"
#include "bbp/verify/formats/refusal.h"

namespace bbp::formats {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kPieceBytes = std::size_t{1} << 16;

struct ByteOrderMark {
  std::string_view bytes;
  const char* encoding;  // null if the text needs no decoding
};

// The first match counts: the mark of UTF-32LE begins with that of UTF-16LE, and the last is empty.
constexpr std::array<ByteOrderMark, 6> kMarks{{{"\xFF\xFE\0\0"sv, "UTF-32LE"},
                                               {"\0\0\xFE\xFF"sv, "UTF-32BE"},
                                               {"\xFF\xFE"sv, "UTF-16LE"},
                                               {"\xFE\xFF"sv, "UTF-16BE"},
                                               {"\xEF\xBB\xBF"sv, nullptr},
                                               {""sv, nullptr}}};

int leaveOpen(std::FILE* /*file*/) { return 0; }

[[noreturn]] void refuseAsUnreadable() { refuse("cannot read it: {}", std::strerror(errno)); }

void readAt(std::FILE* file, std::uint64_t offset, std::string& bytes) {
  const ssize_t got = pread(fileno(file), bytes.data(), bytes.size(), static_cast<off_t>(offset));
  if (got < 0) refuseAsUnreadable();
  if (got < std::ssize(bytes)) refuse("it shrank while it was read");
}

void readOn(std::FILE* file, std::string& piece) {
  // A terminal would be asked for more after its end of input.
  piece.resize(std::feof(file) ? 0 : kPieceBytes);
  piece.resize(std::fread(piece.data(), 1, piece.size(), file));
  if (std::ferror(file)) refuseAsUnreadable();
}

}  // namespace

std::string nameOfInput(const std::string& path) {
  return path == "-" ? "standard input" : printable(path);
}

Source::Source(const std::string& path) : path_(path), file_(stdin, leaveOpen) {
  if (path != "-") file_ = {std::fopen(path.c_str(), "rbe"), std::fclose};
  struct stat status{};
  if (!file_ || fstat(fileno(file_.get()), &status) != 0) refuseAsUnreadable();
  if (S_ISREG(status.st_mode) && status.st_size > 0 && ftello(file_.get()) == 0) {
    bytes_ = static_cast<std::uint64_t>(status.st_size);
  } else {
    holdStartOfPipe();
  }
  readPiece();
  const ByteOrderMark& mark = *std::ranges::find_if(
      kMarks, [&](const ByteOrderMark& each) { return piece_.starts_with(each.bytes); });
  markBytes_ = mark.bytes.size();
  encoding_ = mark.encoding;
  goTo(0);
}

Source::Source(std::string path, std::string content)
    : path_(std::move(path)),
      file_(nullptr, leaveOpen),
      held_(std::move(content)),
      bytes_(held_->size()) {
  goTo(0);
}

void Source::advance() {
  offset_ = undecoded_.empty() ? std::optional(next_ - markBytes_) : std::nullopt;
  readPiece();
  decodePiece();
}

void Source::goTo(std::uint64_t offset) {
  next_ = markBytes_ + offset;
  undecoded_.clear();
  advance();
}

std::optional<std::uint64_t> Source::size() const {
  if (!bytes_ || encoding_ != nullptr) return std::nullopt;
  return *bytes_ - markBytes_;
}

std::string Source::bytesAt(std::uint64_t offset, std::size_t count) const {
  if (held_) return held_->substr(markBytes_ + offset, count);
  std::string bytes(count, '\0');
  readAt(file_.get(), markBytes_ + offset, bytes);
  return bytes;
}

void Source::holdStartOfPipe() {
  held_.emplace();
  while (!std::feof(file_.get()) && held_->size() <= kMostMebibytes << 20) {
    readOn(file_.get(), piece_);
    *held_ += piece_;
  }
  if (std::feof(file_.get())) bytes_ = held_->size();
}

void Source::readPiece() {
  if (!held_) {
    piece_.resize(std::min<std::uint64_t>(kPieceBytes, *bytes_ - next_));
    readAt(file_.get(), next_, piece_);
  } else if (bytes_ || next_ < held_->size()) {
    piece_.assign(*held_, next_, kPieceBytes);
  } else {
    readOn(file_.get(), piece_);
  }
  next_ += piece_.size();
}

// The four encodings have no state between characters, so each piece gets a decoder of its own.
void Source::decodePiece() {
  if (encoding_ == nullptr) return;
  const bool atEnd = piece_.empty() || next_ == bytes_;
  undecoded_ += piece_;
  piece_.resize(2 * undecoded_.size());  // two bytes become three at most
  char* from = undecoded_.data();
  char* to = piece_.data();
  std::size_t left = undecoded_.size();
  std::size_t room = piece_.size();
  iconv_t decoder = iconv_open("UTF-8", encoding_);
  if (reinterpret_cast<std::intptr_t>(decoder) == -1) refuseAsUnreadable();
  iconv(decoder, &from, &left, &to, &room);
  const bool endsInNextPiece = errno == EINVAL && !atEnd;
  iconv_close(decoder);
  if (left > 0 && !endsInNextPiece) {
    refuse("it begins as {}, but is damaged or cut off: save it again, as UTF-8", encoding_);
  }
  piece_.resize(piece_.size() - room);
  undecoded_.erase(0, undecoded_.size() - left);
}

std::string Line::name() const { return "line " + std::to_string(number); }

std::optional<std::string_view> Line::valueOf(std::string_view label) const {
  const std::size_t colon = std::min(text.find(':'), text.size());
  if (lowered(trimmed(text.substr(0, colon), " \t>")) != label) return std::nullopt;
  return trimmed(text.substr(std::min(colon + 1, text.size())));
}

Lines linesOf(std::string_view content) {
  Lines lines;
  for (std::size_t number = 1; !content.empty(); ++number) {
    const std::string_view line = content.substr(0, content.find_first_of("\r\n"));
    content.remove_prefix(line.size());
    if (!trimmed(line).empty()) lines.push_back({number, line, !content.empty()});
    content.remove_prefix(content.starts_with("\r\n") ? 2 : content.empty() ? 0 : 1);
  }
  return lines;
}

std::string lowered(std::string_view words) {
  std::string result(words);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

}  // namespace bbp::formats
