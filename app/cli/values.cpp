#include "app/cli/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "app/cli/arguments.h"
#include "bbp/arith/mersenne.h"

namespace bbp::app {
namespace {

// More than any one node has, so a larger number is a mistake.
constexpr int kMaxThreads = 4096;

template <class Choice>
Choice chosen(std::optional<Choice> choice, std::string_view text, std::string_view names) {
  if (!choice) throw UsageError(fmt::format("{} is not one of {}", quote(text), names));
  return *choice;
}

std::optional<BackendChoice> backendNamed(std::string_view text) {
  if (text == "auto") return BackendChoice::kAuto;
  if (text == "gpu") return BackendChoice::kGpu;
  if (text == "cpu") return BackendChoice::kCpu;
  return std::nullopt;
}

// Nothing unless all of `text` is one number.
template <class Number>
std::optional<Number> numberIn(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

// The text on both sides of the only `separator`. `form` describes it for the message.
std::pair<std::string_view, std::string_view> splitPair(std::string_view text, char separator,
                                                        std::string_view form) {
  const std::size_t at = text.find(separator);
  if (std::ranges::count(text, separator) != 1 || at == 0 || at + 1 == text.size()) {
    throw UsageError(fmt::format("{} is not of the form {}", quote(text), form));
  }
  return {text.substr(0, at), text.substr(at + 1)};
}

constexpr double kMinute = 60;
constexpr double kHour = 60 * kMinute;
constexpr double kDay = 24 * kHour;

// Well within the 292 years that clocks count in nanoseconds.
constexpr double kLongestDays = 10'000;

std::optional<double> secondsOfUnit(char unit) {
  if (unit == 's') return 1;
  if (unit == 'm') return kMinute;
  if (unit == 'h') return kHour;
  if (unit == 'd') return kDay;
  return std::nullopt;
}

std::optional<double> readWithUnit(std::string_view text) {
  const std::optional<double> unit = text.empty() ? std::nullopt : secondsOfUnit(text.back());
  if (unit) text.remove_suffix(1);
  const std::optional<double> amount = decimalIn(text);
  if (!amount) return std::nullopt;
  return *amount * unit.value_or(1);
}

// Takes a whole number and the `separator` after it off the front of `text`.
std::optional<double> takeField(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), field.size() + 1));
  if (field.find_first_not_of("0123456789") != std::string_view::npos) return std::nullopt;
  return decimalIn(field);
}

// [D-]H:MM:SS
std::optional<double> readClock(std::string_view text) {
  const bool hasDays = text.find('-') != std::string_view::npos;
  const std::optional<double> days = hasDays ? takeField(text, '-') : 0.0;
  const std::optional<double> hours = takeField(text, ':');
  const std::optional<double> minutes = takeField(text, ':');
  const std::optional<double> seconds = takeField(text, ':');
  if (!days || !hours || !minutes || !seconds || *minutes >= 60 || *seconds >= 60) {
    return std::nullopt;
  }
  return *days * kDay + *hours * kHour + *minutes * kMinute + *seconds;
}

}  // namespace

std::uint64_t parsePosition(std::string_view text) { return parseNumber(text, {1, kMaxPosition}); }

int parseCount(std::string_view text) {
  return static_cast<int>(parseNumber(text, {1, kMaxCount}));
}

int parseWindowCount(std::string_view text) {
  return static_cast<int>(parseNumber(text, {1, kMostDigitsOfWindow}));
}

std::uint64_t parseSeed(std::string_view text) { return parseNumber(text); }

int parseThreads(std::string_view text) {
  return static_cast<int>(parseNumber(text, {1, kMaxThreads}));
}

std::uint32_t parsePartCount(std::string_view text) {
  return static_cast<std::uint32_t>(parseNumber(text, {1, kMaxParts}));
}

std::uint64_t parseHashLength(std::string_view text) {
  return parseNumber(text, {1, kMostHashedDigits});
}

Range parseRange(std::string_view text) {
  const auto [low, high] = splitPair(text, ':', "A:B, like 1e9:2e9");
  const Range range{parseNumber(low), parseNumber(high)};
  if (range.empty()) {
    throw UsageError(fmt::format("{} is empty: A must be less than B", quote(text)));
  }
  return range;
}

Share parseTwinOffset(std::string_view text) {
  constexpr const char* kForm = "HEX:ERROR or HEX:ERROR:HASH, as bbppi merge prints it";
  const std::size_t hashAt = std::ranges::count(text, ':') == 2 ? text.rfind(':') : text.size();
  const auto [hex, error] = splitPair(text.substr(0, hashAt), ':', kForm);
  const std::optional<Interval> interval = Interval::fromHex(hex, parseNumber(error));
  if (!interval) throw UsageError(fmt::format("{} is not of the form {}", quote(text), kForm));
  Share offset{*interval};
  if (hashAt < text.size())
    offset.hash = parseNumber(text.substr(hashAt + 1), {0, kHashModulus - 1});
  return offset;
}

Part parsePart(std::string_view text) {
  const auto [indexText, countText] = splitPair(text, '/', "I/N, like 3/16");
  const std::uint64_t count = parseNumber(countText, {1, kMaxParts});
  const std::uint64_t index = parseNumber(indexText);
  if (index < 1 || index > count) {
    throw UsageError(
        fmt::format("{} is out of range: parts are numbered from 1 to {}", quote(text), count));
  }
  return {static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(count)};
}

double parseFraction(std::string_view text) {
  const std::optional<double> fraction = decimalIn(text);
  if (!fraction || *fraction < 0 || *fraction > 1) {
    throw UsageError(fmt::format("{} is not a fraction from 0 to 1, like 0.05", quote(text)));
  }
  return *fraction;
}

std::string parseFileName(std::string_view text) {
  if (text.empty()) throw UsageError("the name of the file is empty");
  return std::string(text);
}

std::optional<double> decimalIn(std::string_view text) {
  const std::optional<double> number = numberIn<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::vector<std::string_view> splitAtCommas(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t start = 0; start <= text.size(); start += words.back().size() + 1) {
    words.push_back(text.substr(start, text.find(',', start) - start));
  }
  return words;
}

std::vector<int> parseGpus(std::string_view text) {
  std::vector<int> gpus;
  for (const std::string_view word : splitAtCommas(text)) {
    const std::optional<int> gpu = numberIn<int>(word);
    if (!gpu || *gpu < 0) {
      throw UsageError(fmt::format("{} is not a list of GPU numbers, like 0,2,3", quote(text)));
    }
    if (std::ranges::count(gpus, *gpu) > 0) {
      throw UsageError(fmt::format("{} names GPU {} twice", quote(text), *gpu));
    }
    gpus.push_back(*gpu);
  }
  return gpus;
}

std::string parseHexDigits(std::string_view text) {
  std::string digits;
  std::size_t read = 0;
  for (const char c : withPlainSpaces(text)) {
    ++read;
    if (kSpaces.find(c) != std::string_view::npos) continue;
    if (std::isxdigit(static_cast<unsigned char>(c)) == 0) {
      throw UsageError(
          fmt::format("{} is not hex: character {} is not one of 0-9 and A-F", quote(text), read));
    }
    digits += static_cast<char>(std::toupper(c));
  }
  if (digits.empty() || digits.size() > kMaxCount) {
    throw UsageError(fmt::format("{} has {} digits: it must have from 1 to {}", quote(text),
                                 digits.size(), kMaxCount));
  }
  return digits;
}

Method parseMethod(std::string_view text) { return chosen(methodNamed(text), text, "prime, term"); }

Formula parseFormula(std::string_view text) {
  return chosen(formulaNamed(text), text, "hutton, bellard");
}

Arithmetic parseArithmetic(std::string_view text) {
  return chosen(arithmeticNamed(text), text, "auto, fp64, montgomery");
}

BackendChoice parseBackend(std::string_view text) {
  return chosen(backendNamed(text), text, "auto, gpu, cpu");
}

double parseDuration(std::string_view text) {
  const auto colons = std::ranges::count(text, ':');
  const std::optional<double> seconds = colons == 2 ? readClock(text) : readWithUnit(text);
  if (colons == 1) {
    throw UsageError(
        fmt::format("{} is ambiguous: give hours, minutes and seconds, like 1:30:00", quote(text)));
  }
  if (!seconds) {
    throw UsageError(
        fmt::format("{} is not a time, like 90, 0.5s, 10m, 2h or 1:30:00", quote(text)));
  }
  if (*seconds <= 0 || *seconds > kLongestDays * kDay) {
    throw UsageError(fmt::format("{} is out of range: it must be above 0, and at most {}d",
                                 quote(text), kLongestDays));
  }
  return *seconds;
}

}  // namespace bbp::app
