#include "bbp/verify/formats/json_result.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <sstream>

#include "bbp/arith/mersenne.h"
#include "bbp/util/number.h"
#include "bbp/verify/formats/hex_text.h"
#include "bbp/verify/formats/refusal.h"
#include "bbp/verify/formats/table_cells.h"

namespace bbp::formats {
namespace {

using Json = nlohmann::json;

constexpr int kNewestSchema = 1;

// The elements of an array count one by one.
std::vector<Json> valuesIn(const std::string& content) {
  std::vector<Json> values;
  std::istringstream stream(content);
  try {
    while (!(stream >> std::ws).eof()) {
      Json value;
      stream >> value;
      if (value.is_array()) {
        for (Json& element : value) values.push_back(std::move(element));
      } else {
        values.push_back(std::move(value));
      }
    }
  } catch (const Json::exception&) {
    const auto read = stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    const std::string_view before(content.data(), static_cast<std::size_t>(read));
    refuse("{}: the JSON is damaged, cut off, or mixed with other text",
           linesOf(before).back().name());
  }
  return values;
}

// Null if there is none.
const Json& member(const Json& object, const char* key) {
  static const Json kNull;
  const auto found = object.find(key);
  return found == object.end() ? kNull : *found;
}

void requireResult(const Json& value) {
  if (member(value, "kind") == "calibration") {
    refuse("it is a calibration, which holds no digits: it serves --baseline and --calibration");
  }
  const Json& schema = member(value, "schema");
  if (schema.is_number_unsigned() && schema > kNewestSchema) {
    refuse("schema {} is newer than this program: update bbppi", schema.get<std::uint64_t>());
  }
  if (!value.contains("position") || !value.contains("digits")) {
    refuse(
        "this JSON is not the result of a run: it lacks 'position' or 'digits'; if it holds digits "
        "of pi, put them alone in a file");
  }
}

const char* whyNoDigits(const Json& result) {
  if (member(result, "stopped") == true || member(result, "finished") == false) {
    return "the run stopped before its end; resume it";
  }
  if (member(result, "verified") == false) return "its two formulas disagreed";
  if (member(result, "second") == true || !member(result, "part").is_null() ||
      !member(result, "range").is_null()) {
    return "it is only a part of a run; verify what `bbppi merge --json` prints";
  }
  return "the run did not certify any";
}

std::string wholeNumberAt(const Json& result, const char* key) {
  const Json& number = member(result, key);
  if (number.is_string()) return number.get<std::string>();
  if (number.is_number_unsigned()) return std::to_string(number.get<std::uint64_t>());
  refuse("'{}' is not an exact whole number: write it as a string, like \"1000000\"", key);
}

std::uint64_t numberAt(const Json& result, const char* key, Bounds bounds = {}) {
  const std::string number = wholeNumberAt(result, key);
  return within(quote(key), [&] { return parseNumber(number, bounds); });
}

std::optional<StatedHash> hashOfResult(const Json& result, const std::string& origin) {
  if (member(result, "hash").is_null()) return std::nullopt;
  if (member(result, "up_to").is_null()) {
    refuse("'hash' cannot be checked without its length: add 'up_to', or remove it");
  }
  if (!member(result, "modulus").is_null() && numberAt(result, "modulus") != kHashModulus) {
    refuse("'hash' cannot be checked, since its 'modulus' is not 2^61 - 1: remove it");
  }
  return StatedHash{numberAt(result, "up_to", {1, kPositionBounds.most}), numberAt(result, "hash"),
                    origin};
}

ExpectedDigits expectedDigitsOf(const Json& result) {
  requireResult(result);
  const Json& digits = member(result, "digits");
  if (digits.is_null()) refuse("this result has no digits: {}", whyNoDigits(result));
  if (!digits.is_string()) refuse("'digits' is not a string: write them in quotes");
  ExpectedDigits expected{positionIn(wholeNumberAt(result, "position")),
                          hexDigitsIn(digits.get<std::string>()), ""};
  const auto given = digits.get_ref<const std::string&>().size();
  if (member(result, "complete") == false && member(result, "count") > given) {
    refuse(
        "it has only {} of its {} digits, since the job ended early: to check those, put them "
        "alone in a file and use --from",
        given, member(result, "count").dump());
  }
  if (const Json& formula = member(result, "formula"); formula.is_string()) {
    expected.formula = formulaNamed(formula.get<std::string>());
  }
  return expected;
}

}  // namespace

bool isJson(const Lines& lines) {
  const std::string first = squeezed(lines.front().text);
  if (first.starts_with('{') || first.starts_with("[{") || first == "[" || first == "[]") {
    return true;
  }
  return std::ranges::any_of(lines, [](const Line& line) { return line.text.starts_with("{\""); });
}

ParsedFile readResults(const std::string& content) {
  const std::vector<Json> results = valuesIn(content);
  if (results.empty()) refuse("this JSON holds no result");
  ParsedFile parsed{Kind::kResult, "a JSON result of bbppi", {}};
  const auto read = [&](const Json& result, const std::string& origin) {
    parsed.passages.push_back(expectedDigitsOf(result));
    parsed.passages.back().origin = origin;
    if (auto hash = hashOfResult(result, origin)) parsed.hashes.push_back(*std::move(hash));
  };
  if (results.size() == 1) {
    read(results.front(), "");
    return parsed;
  }
  parsed.description = fmt::format("{} JSON results of bbppi", results.size());
  for (const Json& result : results) {
    const std::string origin = fmt::format("result {}", parsed.passages.size() + 1);
    within(origin, [&] { read(result, origin); });
  }
  return parsed;
}

}  // namespace bbp::formats
