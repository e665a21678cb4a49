#include "bbp/verify/formats/source.h"

#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "bbp/util/text.h"
#include "bbp/verify/formats/refusal.h"
#include "bbp/verify/formats/unpack.h"

namespace bbp::formats {
namespace {

using namespace std::string_view_literals;

// Enough for a .tar.gz in a zip. An archive can be made to hold itself.
constexpr int kMostLayers = 3;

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

class Pipe final : public ByteStream {
 public:
  explicit Pipe(std::FILE* file) : file_(file) {}

  bool readOn(std::string& bytes) override {
    const std::size_t before = bytes.size();
    bytes.resize(before + kPieceBytes);
    bytes.resize(before + std::fread(&bytes[before], 1, kPieceBytes, file_));
    if (std::ferror(file_)) refuseAsUnreadable();
    return !std::feof(file_);
  }

  [[nodiscard]] bool canRestart() const override { return false; }
  void restart() override { refuse("a pipe cannot be read again: name a file"); }
  [[nodiscard]] bool hasChecksum() const override { return false; }

 private:
  std::FILE* file_;
};

class Decoder final : public ByteStream {
 public:
  Decoder(Source encoded, const char* encoding)
      : encoded_(std::move(encoded)), encoding_(encoding) {}

  // These encodings have no state between characters, so each piece is converted by itself.
  bool readOn(std::string& bytes) override {
    std::string piece(encoded_.view(offset_, kPieceBytes));
    const bool goesOn = piece.size() == kPieceBytes;
    std::size_t left = piece.size();
    std::size_t room = 2 * left;  // two bytes become three at most
    bytes.resize(bytes.size() + room);
    char* from = piece.data();
    char* to = &bytes[bytes.size() - room];
    iconv_t decoder = iconv_open("UTF-8", encoding_);
    if (reinterpret_cast<std::intptr_t>(decoder) == -1) refuseAsUnreadable();
    iconv(decoder, &from, &left, &to, &room);
    const bool endsInNextPiece = errno == EINVAL && goesOn;
    iconv_close(decoder);
    if (left > 0 && !endsInNextPiece) {
      refuse("it begins as {}, but is damaged or cut off: save it again, as UTF-8", encoding_);
    }
    bytes.resize(bytes.size() - room);
    offset_ += piece.size() - left;
    return goesOn;
  }

  [[nodiscard]] bool canRestart() const override { return encoded_.canGoBack(); }
  void restart() override { offset_ = 0; }
  [[nodiscard]] bool hasChecksum() const override { return encoded_.hasChecksum(); }

 private:
  Source encoded_;
  const char* encoding_;
  std::uint64_t offset_ = 0;
};

}  // namespace

std::string nameOfInput(const std::string& path) {
  return path == "-" ? "standard input" : printable(path);
}

Source Source::open(const std::string& path) {
  Source source(path);
  const auto sourceOf = [&](std::unique_ptr<ByteStream> stream) {
    Source filtered(path, "");
    filtered.start(std::move(stream));
    return filtered;
  };
  for (int layers = 0; isArchive(source.view(0, kPieceBytes)); ++layers) {
    if (layers == kMostLayers) refuse("it is an archive of archives: unpack it");
    source = sourceOf(unpacked(std::move(source)));
  }
  const std::string_view head = source.view(0, 4);
  const ByteOrderMark& mark = *std::ranges::find_if(
      kMarks, [&](const ByteOrderMark& each) { return head.starts_with(each.bytes); });
  source.markBytes_ = mark.bytes.size();
  if (mark.encoding == nullptr) return source;
  return sourceOf(std::make_unique<Decoder>(std::move(source), mark.encoding));
}

Source::Source(std::string path) : path_(std::move(path)), file_(stdin, leaveOpen) {
  if (path_ != "-") file_ = {std::fopen(path_.c_str(), "rbe"), std::fclose};
  struct stat status{};
  if (!file_ || fstat(fileno(file_.get()), &status) != 0) refuseAsUnreadable();
  if (S_ISREG(status.st_mode) && status.st_size > 0 && ftello(file_.get()) == 0) {
    size_ = static_cast<std::uint64_t>(status.st_size);
  } else {
    start(std::make_unique<Pipe>(file_.get()));
  }
}

Source::Source(std::string path, std::string content)
    : path_(std::move(path)), size_(content.size()), held_(std::move(content)) {}

void Source::start(std::unique_ptr<ByteStream> stream) {
  stream_ = std::move(stream);
  ended_ = false;
  view(0, (kMostMebibytes << 20) + kPieceBytes);
  size_ = ended_ ? std::optional(held_.size()) : std::nullopt;
}

std::string_view Source::view(std::uint64_t offset, std::size_t count) {
  offset += markBytes_;
  if (file_ && !stream_) {
    held_.resize(std::min<std::uint64_t>(count, *size_ - std::min(offset, *size_)));
    if (held_.empty()) return {};
    const ssize_t got =
        pread(fileno(file_.get()), held_.data(), held_.size(), static_cast<off_t>(offset));
    if (got < 0) refuseAsUnreadable();
    if (got < std::ssize(held_)) refuse("it shrank while it was read");
    return held_;
  }
  if (offset < heldFrom_) {
    stream_->restart();
    held_.clear();
    heldFrom_ = 0;
    ended_ = false;
  }
  const auto before = [&] { return std::min<std::uint64_t>(offset - heldFrom_, held_.size()); };
  while (!ended_ && heldFrom_ + held_.size() < offset + count) {
    const std::size_t dropped = before();
    held_.erase(0, dropped);
    heldFrom_ += dropped;
    ended_ = !stream_->readOn(held_);
  }
  return std::string_view(held_).substr(before(), count);
}

std::optional<std::uint64_t> Source::size() const {
  return size_ ? std::optional(*size_ - markBytes_) : std::nullopt;
}

void Source::checkRest(const std::stop_token& stop) {
  while (hasChecksum() && !ended_) {
    if (stop.stop_requested()) refuse("reading was stopped");
    view(heldFrom_ + held_.size(), kPieceBytes);
  }
}

}  // namespace bbp::formats
