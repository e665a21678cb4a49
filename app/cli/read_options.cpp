#include "app/cli/read_options.h"

#include <fmt/format.h>

#include "app/cli/values.h"

namespace bbp::app {
namespace {

constexpr Bounds kColumnBounds{1, 10'000};

// Pairs like 2,4 or 1,2-5, with commas between them too.
std::vector<formats::Columns> parseColumns(std::string_view text) {
  const std::vector<std::string_view> words = splitAtCommas(text);
  if (words.size() % 2 != 0) {
    throw UsageError(fmt::format(
        "{} is not a column of positions and one of digits: write it like 2,4", quote(text)));
  }
  std::vector<formats::Columns> pairs;
  for (std::size_t i = 0; i < words.size(); i += 2) {
    const std::string_view digits = words[i + 1];
    const std::size_t dash = digits.find('-');
    const std::size_t position = parseNumber(words[i], kColumnBounds);
    const std::size_t first = parseNumber(digits.substr(0, dash), kColumnBounds);
    const std::size_t last =
        dash == std::string_view::npos
            ? first
            : parseNumber(digits.substr(dash + 1), {first, kColumnBounds.most});
    if (first <= position && position <= last) {
      throw UsageError(fmt::format("column {} cannot hold both position and digits", position));
    }
    pairs.push_back({position - 1, first - 1, last + 1 - first});
  }
  return pairs;
}

}  // namespace

verify::Options readVerifyOptions(const Arguments& arguments, const Request& common,
                                  const DeviceRequest& devices) {
  if (arguments.has("columns") && arguments.has("from")) {
    throw UsageError("--columns is for a table, and --from for digits alone: give one of them");
  }
  const formats::ReadOptions reading{
      .count = arguments.value("count", parseCount),
      .columns = arguments.value("columns", parseColumns).value_or(std::vector<formats::Columns>{}),
      .from = arguments.value("from", parsePosition),
      .upTo = arguments.value("up-to", parsePosition)};
  return {.common = common,
          .reading = reading,
          .threads = devices.threads,
          .backend = devices.backend,
          .gpus = devices.gpus};
}

}  // namespace bbp::app
