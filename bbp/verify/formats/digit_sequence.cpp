#include "bbp/verify/formats/digit_sequence.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <utility>

#include "bbp/arith/portable.h"
#include "bbp/verify/formats/hex_text.h"
#include "bbp/verify/formats/refusal.h"

namespace bbp::formats {
namespace {

constexpr std::size_t kTailDigits = kMaxCount;

// x * 16^digits
u64 shifted(u64 x, u64 digits, u64 modulus) {
  u128 result = x;
  for (u128 power = 16; digits > 0; digits /= 2, power = power * power % modulus) {
    if (digits % 2 == 1) result = result * power % modulus;
  }
  return static_cast<u64>(result);
}

// Of a hex character. Only letters have bit 6, and their low bits are 1 to 6.
std::uint8_t valueOf(char digit) {
  return static_cast<std::uint8_t>((digit & 0x0F) + ((digit & 0x40) != 0 ? 9 : 0));
}

// The first byte is the most significant.
u64 wordAt(const std::uint8_t* bytes) {
  static_assert(std::endian::native == std::endian::little);
  u64 word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return __builtin_bswap64(word);
}

void keepTail(std::string& tail, std::string_view piece) {
  tail += piece.substr(piece.size() - std::min(piece.size(), kTailDigits));
  tail.erase(0, tail.size() - std::min(tail.size(), kTailDigits));
}

}  // namespace

// Horner's rule, 32 digits a step. The sum is only partly reduced: three products of a word and a
// residue below 2^62, and a word, fit in 128 bits. So the loop has no division.
std::uint64_t extendHash(std::uint64_t hash, std::string_view digits, std::uint64_t modulus) {
  constexpr std::size_t kStep = 32;
  const u128 oneWord = shifted(1, 16, modulus);
  const u128 twoWords = shifted(1, 32, modulus);
  const u128 threeWords = shifted(1, 48, modulus);
  u128 sum = hash;
  std::array<std::uint8_t, 256> bytes{};
  while (digits.size() >= kStep) {
    const std::size_t count = std::min(bytes.size(), digits.size() / kStep * kStep / 2);
    for (std::size_t i = 0; i < count; ++i) {
      std::uint16_t pair = 0;  // two digits to a lane make the shortest vector code
      std::memcpy(&pair, digits.data() + 2 * i, sizeof pair);
      pair = static_cast<std::uint16_t>((pair & 0x0F0F) + 9 * ((pair >> 6) & 0x0101));
      bytes[i] = static_cast<std::uint8_t>((pair << 4) | (pair >> 8));
    }
    for (std::size_t i = 0; i < count; i += kStep / 2) {
      sum = wordAt(&bytes[i]) * oneWord + wordAt(&bytes[i + 8]) + static_cast<u64>(sum) * twoWords +
            (sum >> 64) * threeWords;
    }
    digits.remove_prefix(2 * count);
  }
  sum %= modulus;
  for (const char digit : digits) sum = (16 * sum + valueOf(digit)) % modulus;
  return static_cast<u64>(sum);
}

DigitSequence::DigitSequence(std::string name, std::unique_ptr<DigitStream> stream, Span span,
                             std::string tail, std::uint64_t modulus, std::size_t mostMarks)
    : name_(std::move(name)),
      stream_(std::move(stream)),
      span_(span),
      tail_(std::move(tail)),
      modulus_(modulus),
      mostMarks_(mostMarks),
      marks_{{span.first - 1, 0, stream_->bookmark().value()}} {}

template <class Visit>
bool DigitSequence::readFrom(std::uint64_t position, const ReadControl& control, Visit visit) {
  Mark at = markUpTo(position);
  // Before the end is known, start early enough to see all of the tail.
  if (!end_)
    at = markUpTo(at.last - std::min<std::uint64_t>(at.last + 1 - span_.first, kTailDigits));
  if (stream_->canGoBack()) stream_->goTo(at.bookmark);
  std::string tail;
  while (!control.stop.stop_requested()) {
    const std::string_view piece = within(name_, [&] { return stream_->next(at.last + 1); });
    if (piece.empty()) {
      if (end_ && at.last != end_->last) refuse("{}: it changed while it was read", name_);
      if (!end_) tail_ = tail;
      span_ = {span_.first, at.last, true};
      end_ = at;
      return true;
    }
    const bool goOn = visit(at.last, at.hash, piece);
    keepTail(tail, piece);
    at.last += piece.size();
    at.hash = extendHash(at.hash, piece, modulus_);
    if (const auto bookmark = stream_->bookmark()) addMark({at.last, at.hash, *bookmark});
    if (control.progress) control.progress(at.last);
    if (!goOn) return true;
  }
  return false;
}

ExpectedDigits DigitSequence::lastDigits(int count) const {
  const std::size_t size = std::min(tail_.size(), static_cast<std::size_t>(count));
  return {span_.last + 1 - size, squeezed(tail_.substr(tail_.size() - size)), ""};
}

bool DigitSequence::readAll(const ReadControl& control) {
  return end_ || readFrom(std::numeric_limits<std::uint64_t>::max(), control,
                          [](auto... /*state*/) { return true; });
}

std::optional<std::uint64_t> DigitSequence::hash(std::uint64_t from, std::uint64_t to,
                                                 const ReadControl& control) {
  if (from < span_.first || to + 1 < from) throw std::out_of_range("no such passage");
  const std::optional<std::uint64_t> before = hashUpTo(from - 1, control);
  const std::optional<std::uint64_t> all = before ? hashUpTo(to, control) : std::nullopt;
  if (!all) return std::nullopt;
  return (*all + modulus_ - shifted(*before, to + 1 - from, modulus_)) % modulus_;
}

std::optional<std::uint64_t> DigitSequence::splitPoint(std::uint64_t from, std::uint64_t to) const {
  if (from >= to) return std::nullopt;
  const std::uint64_t middle = from + (to - from - 1) / 2;
  if (stream_->canGoBack()) return middle;
  const auto after = std::ranges::upper_bound(marks_, middle, {}, &Mark::last);
  if (after[-1].last >= from) return after[-1].last;
  if (after != marks_.end() && after->last < to) return after->last;
  return std::nullopt;
}

std::optional<std::string> DigitSequence::digitsAt(std::uint64_t position, std::size_t count,
                                                   const ReadControl& control) {
  if (position < span_.first) throw std::out_of_range("no such position");
  if (span_.exact && position + tail_.size() > span_.last) {
    const ExpectedDigits last = lastDigits(kMaxCount);
    return position > span_.last ? "" : last.digits.substr(position - last.position, count);
  }
  if (!stream_->canGoBack()) return std::nullopt;
  std::string digits;
  const auto collect = [&](std::uint64_t last, std::uint64_t /*hash*/, std::string_view piece) {
    const std::uint64_t skipped = position + digits.size() - 1 - last;
    if (skipped < piece.size()) digits += piece.substr(skipped, count - digits.size());
    return digits.size() < count;
  };
  if (!readFrom(position - 1, control, collect)) return std::nullopt;
  return squeezed(digits);
}

const DigitSequence::Mark& DigitSequence::markUpTo(std::uint64_t position) const {
  return std::ranges::upper_bound(marks_, position, {}, &Mark::last)[-1];
}

std::optional<std::uint64_t> DigitSequence::hashUpTo(std::uint64_t position,
                                                     const ReadControl& control) {
  if (end_ && position > end_->last) return std::nullopt;
  if (end_ && position == end_->last) return end_->hash;
  if (const Mark& mark = markUpTo(position); mark.last == position) return mark.hash;
  if (!stream_->canGoBack()) refuse("{}: a pipe cannot be read again: name a file", name_);
  std::optional<std::uint64_t> found;
  readFrom(position, control, [&](std::uint64_t last, std::uint64_t hash, std::string_view piece) {
    if (position - last <= piece.size())
      found = extendHash(hash, piece.substr(0, position - last), modulus_);
    return !found;
  });
  return found;
}

// A full index drops every other mark, and doubles their spacing.
void DigitSequence::addMark(const Mark& mark) {
  if (mark.last < marks_.back().last + markSpacing_) return;
  marks_.push_back(mark);
  if (marks_.size() <= mostMarks_) return;
  const std::size_t kept = (marks_.size() + 1) / 2;
  for (std::size_t i = 0; i < kept; ++i) marks_[i] = marks_[2 * i];
  marks_.resize(kept);
  markSpacing_ = (marks_.back().last - marks_.front().last) / kept;
}

}  // namespace bbp::formats
