#include "bbp/verify/formats/unpack.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <boost/crc.hpp>
#include <boost/endian/conversion.hpp>
#include <cstdint>
#include <exception>
#include <new>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "bbp/util/text.h"
#include "bbp/verify/formats/refusal.h"

namespace bbp::formats {
namespace {

struct Packing {
  std::string_view name;
  std::string_view signature;
  int (*support)(archive*);
  bool hasEntries = false;
  std::size_t signatureAt = 0;
};

constexpr std::string_view kGzipSignature = "\x1F\x8B\x08";

const std::array<Packing, 7> kPackings{{
    {"gzip", kGzipSignature, archive_read_support_filter_gzip},
    {"xz", "\xFD\x37zXZ", archive_read_support_filter_xz},
    {"zstd", "\x28\xB5\x2F\xFD", archive_read_support_filter_zstd},
    {"zstd", "\x50\x2A\x4D\x18", archive_read_support_filter_zstd},  // as pzstd begins
    {"bzip2", "BZh", archive_read_support_filter_bzip2},
    {"zip", "PK\x03\x04", archive_read_support_format_zip_streamable, true},
    {"tar", std::string_view("\0ustar", 6), archive_read_support_format_tar, true, 256},
}};

const Packing* packingOf(std::string_view head) {
  const auto* const found = std::ranges::find_if(kPackings, [&](const Packing& each) {
    return head.substr(std::min(each.signatureAt, head.size())).starts_with(each.signature);
  });
  return found == kPackings.end() ? nullptr : found;
}

// libarchive skips the trailers of gzip, so that damage would pass for wrong digits. A file may
// have several members. Each ends with its CRC and size, just before the next one's signature.
class GzipCheck {
 public:
  void addPacked(std::string_view bytes) {
    last_.erase(0, last_.size() - (kTrailerBytes + kGzipSignature.size() - 1));
    last_ += bytes;
    for (std::size_t at = kTrailerBytes - 1;
         (at = last_.find(kGzipSignature, at + 1)) != std::string::npos;) {
      trailers_.insert(trailerBefore(at));
    }
  }

  void addUnpacked(std::string_view bytes) {
    for (;;) {
      if (const auto found = trailers_.find(reached()); found != trailers_.end()) {
        trailers_.erase(found);
        size_ = 0;
        crc_.reset();
      }
      if (bytes.empty()) return;
      const auto next = trailers_.upper_bound({size_, UINT32_MAX});
      const std::string_view part =
          next == trailers_.end() ? bytes : bytes.substr(0, next->first - size_);
      crc_.process_bytes(part.data(), part.size());
      size_ += static_cast<std::uint32_t>(part.size());
      bytes.remove_prefix(part.size());
    }
  }

  // At the end. A member that did not match is still part of the sums.
  [[nodiscard]] bool matches() const { return trailerBefore(last_.size()) == reached(); }

 private:
  using Trailer = std::pair<std::uint32_t, std::uint32_t>;  // size and CRC
  static constexpr std::size_t kTrailerBytes = 8;

  [[nodiscard]] Trailer reached() const { return {size_, crc_.checksum()}; }

  [[nodiscard]] Trailer trailerBefore(std::size_t at) const {
    const auto* const end = reinterpret_cast<const unsigned char*>(last_.data()) + at;
    return {boost::endian::load_little_u32(end - 4), boost::endian::load_little_u32(end - 8)};
  }

  std::string last_ = std::string(2 * kTrailerBytes, '\0');
  std::multiset<Trailer> trailers_;  // some are only data that looks like one
  std::uint32_t size_ = 0;
  boost::crc_32_type crc_;
};

class Unpacker final : public ByteStream {
 public:
  explicit Unpacker(Source packed)
      : packed_(std::move(packed)), packing_(packingOf(packed_.view(0, kPieceBytes))) {
    restart();
  }

  bool readOn(std::string& bytes) override {
    const std::size_t before = bytes.size();
    bytes.resize(before + kPieceBytes);
    const la_ssize_t got = archive_read_data(reader_.get(), &bytes[before], kPieceBytes);
    if (got < 0) refuseAsDamaged();
    bytes.resize(before + static_cast<std::size_t>(got));
    if (gzip_) gzip_->addUnpacked(std::string_view(bytes).substr(before));
    if (got == 0) checkEnd();
    return got > 0;
  }

  [[nodiscard]] bool canRestart() const override { return packed_.canGoBack(); }
  [[nodiscard]] bool hasChecksum() const override { return true; }

  void restart() override {
    reader_.reset(archive_read_new());
    if (!reader_) throw std::bad_alloc();
    offset_ = 0;
    if (packing_->name == "gzip") gzip_.emplace();
    // Any other answer means that libarchive would run a program for it.
    if (packing_->support(reader_.get()) != ARCHIVE_OK) {
      refuse("this system's libarchive cannot read {}: unpack the file", packing_->name);
    }
    if (!packing_->hasEntries) {
      archive_read_support_format_raw(reader_.get());
      archive_read_support_format_empty(reader_.get());
    }
    if (archive_read_open(reader_.get(), this, nullptr, supply, nullptr) != ARCHIVE_OK) {
      refuseAsDamaged();
    }
    const int filters = archive_filter_count(reader_.get()) - 1;
    if (filters > 1) refuse("it is compressed twice with {}: unpack it once", packing_->name);
    if (filters == 0 && !packing_->hasEntries) refuseAsDamaged();
    const std::optional<std::string> file = nextFile();
    if (!file) refuse("this {} archive is empty", packing_->name);
    file_ = *file;
  }

 private:
  // No exception may pass through libarchive.
  static la_ssize_t supply(archive* /*reader*/, void* data, const void** bytes) {
    auto& self = *static_cast<Unpacker*>(data);
    try {
      const std::string_view piece = self.nextPacked();
      *bytes = piece.data();
      return std::ssize(piece);
    } catch (...) {
      self.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  std::string_view nextPacked() {
    const std::string_view piece = packed_.view(offset_, kPieceBytes);
    offset_ += piece.size();
    if (gzip_) gzip_->addPacked(piece);
    end_.erase(0, end_.size() - std::min(end_.size(), kPieceBytes));
    if (packing_->name == "zip") end_ += piece;
    return piece;
  }

  // Passes over folders, and what macOS adds to an archive.
  std::optional<std::string> nextFile() {
    for (archive_entry* entry = nullptr;;) {
      const int status = archive_read_next_header(reader_.get(), &entry);
      if (status == ARCHIVE_EOF) return std::nullopt;
      if (status < ARCHIVE_WARN) refuseAsDamaged();  // a warning is about the name's encoding
      const char* const path = archive_entry_pathname(entry);
      std::string name = path != nullptr ? path : "";
      for (const char* part : {"[Content_Types]", "_rels/", "docProps/", "xl/", "mimetype"}) {
        if (!name.starts_with(part)) continue;
        refuse("it is a spreadsheet or an Office document: save it as CSV or plain text");
      }
      if (archive_entry_is_encrypted(entry) != 0) refuse("it needs a password: unpack it");
      const std::string_view base = std::string_view(name).substr(name.rfind('/') + 1);
      const bool isExtra = base.starts_with("._") || base == ".DS_Store";
      if (archive_entry_filetype(entry) != AE_IFDIR && !isExtra) return name;
    }
  }

  void checkEnd() {
    if (const auto second = packing_->hasEntries ? nextFile() : std::nullopt) {
      refuse("this {} archive holds several files, such as {} and {}: unpack it, and name one",
             packing_->name, quote(file_), quote(*second));
    }
    while (!nextPacked().empty()) {
    }
    if (gzip_ && !gzip_->matches()) refuseAsDamaged("its CRC does not match");
    constexpr std::size_t kZipEndBytes = 22;
    const std::size_t zipEnd = std::min(end_.rfind("PK\x05\x06"), end_.size());
    if (packing_->name == "zip" && zipEnd + kZipEndBytes > end_.size()) {
      refuseAsDamaged("its end is missing");
    }
  }

  [[noreturn]] void refuseAsDamaged(const char* cause = nullptr) {
    if (failure_) std::rethrow_exception(failure_);
    if (cause == nullptr) cause = archive_error_string(reader_.get());
    refuse("this {} archive is cut off or damaged{}: copy or download it again", packing_->name,
           cause != nullptr ? fmt::format(" ({})", trimmed(cause)) : "");
  }

  Source packed_;
  const Packing* packing_;
  std::unique_ptr<archive, int (*)(archive*)> reader_{nullptr, archive_read_free};
  std::uint64_t offset_ = 0;
  std::string file_;
  std::string end_;  // of a zip archive, as far as it has been read
  std::optional<GzipCheck> gzip_;
  std::exception_ptr failure_;
};

}  // namespace

bool isArchive(std::string_view head) { return packingOf(head) != nullptr; }

std::unique_ptr<ByteStream> unpacked(Source archive) {
  return std::make_unique<Unpacker>(std::move(archive));
}

}  // namespace bbp::formats
