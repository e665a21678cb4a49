#include "bbp/verify/formats/table_headings.h"

#include <algorithm>
#include <initializer_list>
#include <vector>

namespace bbp::formats {
namespace {

using Names = std::initializer_list<std::string_view>;

bool isOneOf(std::string_view name, Names names) {
  return std::ranges::find(names, name) != names.end();
}

bool mentions(std::string_view heading, Names parts) {
  return std::ranges::any_of(parts, [&](auto part) { return heading.find(part) != heading.npos; });
}

std::vector<std::string_view> wordsOfHeading(std::string_view heading) {
  std::vector<std::string_view> words;
  while (!heading.empty()) {
    const std::string_view word = heading.substr(0, heading.find_first_of(" \t_-.,:#()[]"));
    if (!word.empty()) words.push_back(word);
    heading.remove_prefix(std::min(heading.size(), word.size() + 1));
  }
  return words;
}

// A known name has only words of these lists, and not only `fillers`.
Meaning meaningOf(std::string_view heading, Names usual, Names other, Names fillers) {
  Meaning meaning = Meaning::kUnknown;
  for (const std::string_view word : wordsOfHeading(heading)) {
    if (isOneOf(word, other)) {
      meaning = Meaning::kOther;
    } else if (isOneOf(word, usual)) {
      if (meaning == Meaning::kUnknown) meaning = Meaning::kUsual;
    } else if (!isOneOf(word, fillers) && !isOneOf(word, {"of", "the", "in", "pi", "\u03C0"})) {
      return Meaning::kUnknown;
    }
  }
  return meaning;
}

}  // namespace

Meaning meaningAsPosition(std::string_view heading) {
  if (isOneOf(heading, {"decimal place", "decimal places"})) return Meaning::kOther;
  return meaningOf(
      heading, {"position", "positions", "pos", "offset", "place", "start", "starting", "digit"},
      {"last", "final", "end", "ending", "bit", "bits", "byte", "bytes", "binary", "0", "zero"},
      {"first", "hex", "hexadecimal", "at", "from", "1", "one", "based"});
}

Meaning meaningAsDigits(std::string_view heading) {
  return meaningOf(heading,
                   {"digits", "digit", "hex", "hexadecimal", "value", "expected", "result"},
                   {"decimal", "decimals", "dec", "10", "binary", "bits", "2", "octal", "8"},
                   {"base", "16", "computed", "string", "sequence", "starting", "at", "this",
                    "position", "output"});
}

int fitAsPosition(std::string_view heading) {
  if (isOneOf(heading, {"position", "pos"})) return 5;
  const Meaning meaning = meaningAsPosition(heading);
  if (mentions(heading, {"position", "offset"})) {
    if (meaning == Meaning::kOther) return 1;
    return (mentions(heading, {"position"}) ? 3 : 2) + (meaning == Meaning::kUsual ? 1 : 0);
  }
  return isOneOf(heading, {"start", "place", "digit"}) ? 2 : 0;
}

int fitAsDigits(std::string_view heading) {
  if (fitAsPosition(heading) > 0 && !mentions(heading, {"digits"})) return 0;
  if (mentions(heading, {"count", "number", "length"})) return 0;
  if (mentions(heading, {"hex"})) return 4;
  if (heading == "digits") return 3;
  if (mentions(heading, {"digits"})) return meaningAsDigits(heading) == Meaning::kOther ? 1 : 2;
  return isOneOf(heading, {"value", "expected", "result"}) ? 1 : 0;
}

}  // namespace bbp::formats
