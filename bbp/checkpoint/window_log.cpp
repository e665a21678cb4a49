#include "bbp/checkpoint/window_log.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <cerrno>
#include <filesystem>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "bbp/checkpoint/files.h"
#include "bbp/checkpoint/line_reader.h"
#include "bbp/util/file.h"
#include "bbp/util/text.h"

namespace bbp {
namespace {

constexpr unsigned kLogVersion = 1;
constexpr std::size_t kChecksumBytes = 9;  // with the space before it
constexpr FileKind kLogKind{"the checkpoint of a series", "bbppi-windows"};

// A line ends with the CRC-32 of the checksum before it and its own text, so none can be moved.
std::string sealedLine(std::string_view text, std::uint32_t& checksum) {
  const std::string before = fmt::format("{:08X}", checksum);
  boost::crc_32_type crc;
  crc.process_bytes(before.data(), before.size());
  crc.process_bytes(text.data(), text.size());
  checksum = crc.checksum();
  return fmt::format("{} {:08X}", text, checksum);
}

// Takes the next line into `contents`, and returns its text, if it is whole and sound.
std::optional<std::string> nextLine(std::istream& file, LogContents& contents) {
  std::string line;
  if (!std::getline(file, line) || file.eof()) return std::nullopt;
  const std::size_t bytes = line.size() + 1;
  if (line.ends_with('\r')) line.pop_back();
  std::string text = line.substr(0, line.size() - std::min(line.size(), kChecksumBytes));
  std::uint32_t checksum = contents.checksum;
  contents.damaged = sealedLine(text, checksum) != line;
  if (contents.damaged) return std::nullopt;
  contents.checksum = checksum;
  contents.bytes += bytes;
  return text;
}

WindowsHeader parseHeader(const std::string& line) {
  LineReader words(line, 0);
  if (words.expect(kLogKind.signature).number<unsigned>() != kLogVersion) {
    words.fail("a newer release wrote it");
  }
  WindowsHeader header;
  Windows& windows = header.windows;
  windows.count = words.number<std::uint64_t>();
  header.pieceDigits = words.number<std::uint64_t>();
  header.method = words.word(methodNamed);
  header.formula = words.word(formulaNamed);
  header.verify = words.takeLabel("verify");
  if (words.takeLabel("audit")) header.audit = words.number<double>();
  windows.listed = words.takeLabel("listed");
  for (auto left = words.number<std::uint64_t>(); left > 0; --left) {
    windows.positions.push_back(words.number<std::uint64_t>());
  }
  words.expectEnd();
  if (windows.positions.empty() || windows.count == 0 || windows.count > kMostDigitsOfWindow ||
      header.pieceDigits == 0 || header.pieceDigits > kMostDigitsOfRun) {
    words.fail("a number is out of bounds");
  }
  return header;
}

std::string formatHeader(const WindowsHeader& header) {
  const Windows& windows = header.windows;
  return fmt::format(
      "{}{} {} {} {} {}{}{}{} {} {}", kWindowLogSignature, kLogVersion, windows.count,
      header.pieceDigits, name(header.method), name(header.formula), header.verify ? " verify" : "",
      header.audit > 0 ? fmt::format(" audit {}", header.audit) : "",
      windows.listed ? " listed" : "", windows.positions.size(), fmt::join(windows.positions, " "));
}

bool startsWith(const std::string& path, std::string_view signature) {
  std::error_code ignored;
  std::string start(signature.size(), ' ');
  return std::filesystem::is_regular_file(path, ignored) &&
         std::ifstream(path).read(start.data(), std::ssize(start)) && start == signature;
}

}  // namespace

bool isWindowLog(const std::string& path) { return startsWith(path, kWindowLogSignature); }

LogContents readWindowLog(const std::string& path,
                          const std::function<void(const LogContents&)>& beforeWindow) {
  std::ifstream file(path, std::ios::binary);
  LogContents contents;
  try {
    const std::optional<std::string> first = nextLine(file, contents);
    if (!first) throw std::invalid_argument("its first line is damaged");
    contents.header = parseHeader(*first + '\n');
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(fmt::format("{} cannot be used: {}", path, error.what()));
  }
  const Windows& windows = contents.header.windows;
  while (contents.digits < windows.digits()) {
    if (beforeWindow && contents.digits % windows.count == 0) beforeWindow(contents);
    const std::optional<std::string> digits = nextLine(file, contents);
    if (!digits) break;
    const std::uint64_t left = windows.count - contents.digits % windows.count;
    if (digits->size() != std::min(left, contents.header.pieceDigits)) {
      throw std::runtime_error(path + " cannot be used: a piece has the wrong length");
    }
    ++contents.pieces;
    contents.digits += digits->size();
  }
  // A failed read is no end of the file, after which the rest would be cut off.
  if (file.bad()) throw std::system_error(errno, std::generic_category(), "cannot read " + path);
  return contents;
}

void replayWindowLog(const std::string& path, const std::function<void(std::string_view)>& visit) {
  // The bytes and the checksum before each window.
  std::vector<std::pair<std::uint64_t, std::uint32_t>> starts;
  const LogContents whole = readWindowLog(
      path, [&](const LogContents& read) { starts.emplace_back(read.bytes, read.checksum); });
  const auto require = [&](bool sound) {
    if (!sound)
      throw std::runtime_error(path + " was damaged meanwhile: run the same command again");
  };
  const Windows& windows = whole.header.windows;
  require(whole.digits == windows.digits());
  std::vector<std::uint64_t> sorted = windows.positions;
  std::ranges::sort(sorted);
  std::ifstream file(path, std::ios::binary);
  for (const std::uint64_t position : windows.positions) {
    const auto place = std::ranges::lower_bound(sorted, position) - sorted.begin();
    LogContents read;
    std::tie(read.bytes, read.checksum) = starts.at(static_cast<std::size_t>(place));
    file.seekg(static_cast<std::streamoff>(read.bytes));
    while (read.digits < windows.count) {
      const std::string digits = nextLine(file, read).value_or("");
      require(!digits.empty());
      read.digits += digits.size();
      visit(digits);
    }
  }
}

WindowLog::WindowLog(const std::string& path, const WindowsHeader& header,
                     const std::optional<LogContents>& found)
    : path_(path) {
  if (found) {
    checksum_ = found->checksum;
    std::filesystem::resize_file(path, found->bytes);
  } else {
    if (startsWith(path, kCheckpointKind.signature)) {
      throw std::runtime_error(
          path + " holds a single run: a list or a count above 1000 needs another name");
    }
    refuseForeignFile(path, kLogKind);
    checkReplaceable(path, kLogKind);
    replaceFile(path, sealedLine(formatHeader(header), checksum_) + '\n');
  }
  file_.open(path, std::ios::binary | std::ios::app);
  if (!file_) throwCannotWrite(path);
}

void WindowLog::append(std::string_view digits) {
  if (!(file_ << sealedLine(digits, checksum_) + '\n' << std::flush)) throwCannotWrite(path_);
}

// EINVAL comes from a file system that has no such operation.
void WindowLog::sync() const {
  if (fsync(Descriptor(path_, O_WRONLY).number()) != 0 && errno != EINVAL) throwCannotWrite(path_);
}

}  // namespace bbp
