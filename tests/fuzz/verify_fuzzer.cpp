// Any file is either refused with a printable message, or gives digits or positions within bounds.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "bbp/util/text.h"
#include "bbp/verify/formats/detect.h"
#include "bbp/verify/formats/position_list.h"

namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

void requirePrintable(const std::string& words) { require(bbp::printable(words) == words); }

// Every way to the same digits gives the same hash.
void checkSequence(bbp::formats::DigitSequence& sequence) {
  require(sequence.readAll());
  const bbp::formats::Span span = sequence.span();
  const std::string digits = sequence.digitsAt(span.first, span.count()).value();
  require(span.exact && digits.size() == span.count());
  require(digits.ends_with(sequence.lastDigits(bbp::kMaxCount).digits));
  const std::size_t half = digits.size() / 2;
  require(sequence.hash(span.first + half, span.last) ==
          bbp::formats::extendHash(0, digits.substr(half), sequence.modulus()));
}

void check(const std::string& path, const bbp::formats::ReadOptions& options) {
  bbp::formats::ParsedFile parsed;
  try {
    parsed = bbp::formats::readExpectedDigits(path, options);
    if (parsed.sequence) checkSequence(*parsed.sequence);
  } catch (const std::runtime_error& error) {
    requirePrintable(error.what());
    return;
  }
  requirePrintable(parsed.description);
  for (const std::string& warning : parsed.warnings) requirePrintable(warning);
  if (parsed.decimal) {
    const std::uint64_t count = parsed.decimal->size();
    require(count > 0 && count <= options.upTo.value_or(count) && !parsed.sequence);
    require(parsed.decimal->at(1, count).find_first_not_of("0123456789") == std::string::npos);
  }
  require(parsed.decimal || !parsed.passages.empty() || !parsed.stated.decimalPassages.empty());
  for (const bbp::formats::ExpectedDigits& expected : parsed.passages) {
    require(expected.position >= 1 &&
            expected.position + expected.digits.size() > expected.position);
    require(std::ssize(expected.digits) <= options.count.value_or(bbp::kMaxCount));
    require(expected.digits.find_first_not_of("0123456789ABCDEF") == std::string::npos);
    require(expected.origin.empty() == (parsed.passages.size() == 1));
  }
}

void checkAsList(const std::string& path) {
  try {
    for (const std::uint64_t position : bbp::formats::readPositionList(path, bbp::kMaxPosition)) {
      require(position >= 1 && position <= bbp::kMaxPosition);
    }
  } catch (const std::runtime_error& error) {
    requirePrintable(error.what());
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int file = memfd_create("digits", 0);
  require(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == static_cast<ssize_t>(size));
  bbp::formats::ReadOptions options;
  if (size % 4 == 0) options.count = 7;
  if (size % 7 == 0) options.columns = {{1, 2, 3}, {5, 0}};
  if (size % 7 == 1) options.from = 1000;
  if (size % 5 == 0) options.upTo = 20;
  const std::string path = "/proc/self/fd/" + std::to_string(file);
  check(path, options);
  checkAsList(path);
  return 0;
}
