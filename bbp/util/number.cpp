#include "bbp/util/number.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>

#include "bbp/util/text.h"

namespace bbp {
namespace {

using Int128 = __int128;

// A term may pass 64 bits, as in 2^64-1. One beyond the ceiling is too large whatever is taken from
// it, and the few terms that fit in the longest text cannot overflow their sum.
constexpr Int128 kCeiling = Int128{1} << 100;
constexpr std::size_t kLongestText = 200;

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kSeparators = "_,.' ";
constexpr std::string_view kMantissaCharacters = "0123456789_,.' ";
constexpr std::string_view kCurlyApostrophe = "\u2019";
constexpr auto kNowhere = std::string_view::npos;

// digits * 10^exponent
struct Decimal {
  std::string digits;
  int exponent = 0;
};

bool isDigits(std::string_view text) {
  return !text.empty() && text.find_first_not_of(kDigits) == kNowhere;
}

Int128 cappedProduct(Int128 a, Int128 b) { return b != 0 && a > kCeiling / b ? kCeiling : a * b; }

Int128 cappedValue(std::string_view digits) {
  Int128 value = 0;
  for (const char digit : digits) value = std::min(kCeiling, 10 * value + (digit - '0'));
  return value;
}

// Larger exponents change nothing: the value is already 0, 1, fractional or above the ceiling.
int cappedExponent(std::string_view digits) {
  return static_cast<int>(std::min<Int128>(cappedValue(digits), Int128{2} * kLongestText));
}

Int128 cappedPower(Int128 base, int exponent) {
  Int128 power = 1;
  for (int i = 0; i < exponent; ++i) power = cappedProduct(power, base);
  return power;
}

// The digits of `text`, if `separator` splits them into thousands.
std::optional<std::string> ungrouped(std::string_view text, char separator) {
  if (text.starts_with('0') || text.size() % 4 == 0) return std::nullopt;
  std::string digits;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text.size() - i) % 4 != 0) {
      digits += text[i];
    } else if (text[i] != separator) {
      return std::nullopt;
    }
  }
  return isDigits(digits) ? std::optional(digits) : std::nullopt;
}

// Where the next term's sign is. The sign of an exponent is not one.
std::size_t endOfTerm(std::string_view text) {
  std::size_t end = text.find_first_of("+-");
  while (end != kNowhere && end > 0 && std::string_view("eE^").find(text[end - 1]) != kNowhere) {
    end = text.find_first_of("+-", end + 1);
  }
  return std::min(end, text.size());
}

// Limits are stated as users would type them.
std::string spelled(std::uint64_t limit) {
  if (limit == Bounds{}.most) return "2^64-1";
  const std::string digits = std::to_string(limit);
  const bool isLongPowerOfTen = digits.size() > 6 && digits.find_last_not_of('0') == 0;
  return isLongPowerOfTen ? fmt::format("{}e{}", digits[0], digits.size() - 1) : digits;
}

class NumberReader {
 public:
  NumberReader(std::string_view text, Bounds bounds) : text_(text), bounds_(bounds) {}

  [[nodiscard]] std::uint64_t read() const {
    if (text_.size() > kLongestText) {
      refuse(fmt::format("is too long: a number has at most {} characters", kLongestText));
    }
    std::string plain = replaced(withPlainSpaces(text_), kCurlyApostrophe, '\'');
    for (const std::string_view times : kTimesSigns) plain = replaced(plain, times, '*');
    const Int128 value = sum(trimmed(plain));
    if (value < bounds_.least || value > bounds_.most) refuseAsOutOfRange();
    return static_cast<std::uint64_t>(value);
  }

 private:
  [[nodiscard]] Int128 sum(std::string_view rest) const {
    Int128 total = 0;
    do {
      const bool negative = rest.starts_with('-');
      if (negative || rest.starts_with('+')) rest.remove_prefix(1);
      const std::size_t end = endOfTerm(rest);
      const Int128 value = term(trimmed(rest.substr(0, end)));
      if (value >= kCeiling) refuseAsOutOfRange();
      total += negative ? -value : value;
      rest.remove_prefix(end);
    } while (!rest.empty());
    return total;
  }

  [[nodiscard]] Int128 term(std::string_view text) const {
    if (const std::size_t times = text.find('*'); times != kNowhere) {
      return product(trimmed(text.substr(0, times)), trimmed(text.substr(times + 1)));
    }
    if (const std::size_t caret = text.find('^'); caret != kNowhere) {
      return power(trimmed(text.substr(0, caret)), trimmed(text.substr(caret + 1)));
    }
    const std::size_t end = std::min(text.find_first_not_of(kMantissaCharacters), text.size());
    const int shift = scale(text.substr(end));
    Decimal decimal = mantissa(trimmed(text.substr(0, end)), end < text.size());
    decimal.exponent += shift;
    return wholeValue(decimal);
  }

  [[nodiscard]] Int128 product(std::string_view factor, std::string_view powerOfTen) const {
    if (!powerOfTen.starts_with("10^")) refuseAsNoNumber();
    if (factor.find_first_not_of(kMantissaCharacters) != kNowhere) refuseAsNoNumber();
    Decimal decimal = mantissa(factor, true);
    decimal.exponent += exponent(trimmed(powerOfTen.substr(3)));
    return wholeValue(decimal);
  }

  [[nodiscard]] Int128 power(std::string_view base, std::string_view exponentText) const {
    if (!isDigits(base)) refuseAsNoNumber();
    const int times = exponent(exponentText);
    if (times < 0) refuse("is not a whole number");
    return cappedPower(cappedValue(base), times);
  }

  [[nodiscard]] int exponent(std::string_view text) const {
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    if (!isDigits(text)) refuseAsNoNumber();
    return negative ? -cappedExponent(text) : cappedExponent(text);
  }

  // The power of ten that an exponent or a suffix stands for.
  [[nodiscard]] int scale(std::string_view text) const {
    if (text.empty()) return 0;
    if (text.starts_with('e') || text.starts_with('E')) return exponent(text.substr(1));
    if (text == "k" || text == "K") return 3;
    if (text == "m" || text == "M") return 6;
    if (text == "g" || text == "G" || text == "b" || text == "B") return 9;
    if (text == "t" || text == "T") return 12;
    refuseAsNoNumber();
  }

  // Some countries group with the mark that others use for decimals. A lone point or comma is
  // refused wherever a reader could well take it the other way.
  [[nodiscard]] Decimal mantissa(std::string_view text, bool scaled) const {
    const auto points = std::ranges::count(text, '.');
    const bool loneComma =
        std::ranges::count(text, ',') == 1 && text.find_first_of("_.' ") == kNowhere;
    if (loneComma && (scaled || !ungrouped(text, ','))) {
      refuse("is ambiguous: the comma may mark decimals or thousands; write decimals with a point");
    }
    if (points != 1) return {integerDigits(text), 0};
    if (!scaled && ungrouped(text, '.')) {
      refuse("is ambiguous: the point may mark decimals or thousands; write the digits alone");
    }
    const std::size_t point = text.find('.');
    const std::string_view decimals = text.substr(point + 1);
    if (!isDigits(decimals)) refuseAsNoNumber();
    std::string digits = point == 0 ? "" : integerDigits(text.substr(0, point));
    digits += decimals;
    return {digits, -static_cast<int>(decimals.size())};
  }

  [[nodiscard]] std::string integerDigits(std::string_view text) const {
    if (isDigits(text)) return std::string(text);
    if (text.find_first_of(kDigits) == kNowhere) refuseAsNoNumber();
    const auto digits = ungrouped(text, text[text.find_first_of(kSeparators)]);
    if (!digits) refuse("is badly grouped: use groups of three digits, and one kind of separator");
    return *digits;
  }

  [[nodiscard]] Int128 wholeValue(Decimal decimal) const {
    for (; decimal.exponent < 0 && !decimal.digits.empty(); ++decimal.exponent) {
      if (decimal.digits.back() != '0') refuse("is not a whole number");
      decimal.digits.pop_back();
    }
    return cappedProduct(cappedValue(decimal.digits), cappedPower(10, decimal.exponent));
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    throw UsageError(fmt::format("{} {}", quote(text_), cause));
  }

  [[noreturn]] void refuseAsNoNumber() const {
    refuse("is not a number: write it like 1000, 1e10, 2^40, 10M or 1e12+1");
  }

  [[noreturn]] void refuseAsOutOfRange() const {
    refuse(fmt::format("is out of range: it must be from {} to {}", spelled(bounds_.least),
                       spelled(bounds_.most)));
  }

  std::string_view text_;
  Bounds bounds_;
};

}  // namespace

std::uint64_t parseNumber(std::string_view text, Bounds bounds) {
  return NumberReader(text, bounds).read();
}

}  // namespace bbp
