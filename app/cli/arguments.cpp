#include "app/cli/arguments.h"

#include <fmt/format.h>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/positional_options.hpp>

#include <algorithm>
#include <functional>
#include <sstream>
#include <vector>

namespace bbp::app {
namespace {

namespace po = boost::program_options;

po::options_description description(std::span<const Option> options, const char* heading = "") {
  constexpr unsigned kColumns = 80;
  po::options_description result(heading, kColumns);
  for (const Option& option : options) {
    if (std::string_view(option.valueName).empty()) {
      result.add_options()(option.name, option.help);
    } else {
      result.add_options()(option.name, po::value<std::string>()->value_name(option.valueName),
                           option.help);
    }
  }
  return result;
}

constexpr const char* kFileKey = "file";

constexpr const char* kOnlyHex =
    "the digits are always hex: no BBP formula is known for base 10, and a decimal digit depends "
    "on "
    "all the hex digits before it. For decimal digits use y-cruncher, or look them up at "
    "https://pi.delivery";

// Abbreviations are not allowed: each new option would break the scripts that use one. Short
// options are parsed only so that -x is an unknown option and not a file.
std::vector<po::option> split(std::span<const std::string> words, std::span<const Option> options,
                              Files files) {
  namespace style = po::command_line_style;
  const po::options_description known = description(options);
  po::positional_options_description positional;
  positional.add(kFileKey, -1);
  po::command_line_parser parser(std::vector(words.begin(), words.end()));
  parser.options(known).allow_unregistered().style(
      style::allow_long | style::long_allow_adjacent | style::long_allow_next | style::allow_short |
      style::allow_dash_for_short | style::short_allow_next);
  if (files == Files::kAny) parser.positional(positional);
  try {
    return parser.run().options;
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
}

}  // namespace

Arguments::Arguments(std::span<const std::string> words, std::span<const Option> options,
                     Files files) {
  for (const po::option& parsed : split(words, options, files)) {
    const std::string& name = parsed.string_key;
    const std::string value = parsed.value.empty() ? "" : parsed.value.front();
    if (parsed.unregistered && (name == "decimal" || name == "base")) throw UsageError(kOnlyHex);
    if (parsed.unregistered || name.empty()) {
      throw UsageError(fmt::format("{} {}; see bbppi --help",
                                   parsed.unregistered ? "unknown option" : "unexpected word",
                                   quote(parsed.original_tokens.front())));
    }
    if (name == kFileKey) {
      files_.push_back(value);
    } else if (value.starts_with("--")) {  // Boost takes even another option as the value
      throw UsageError(fmt::format("--{} needs a value, but {} follows it", name, quote(value)));
    } else if (!values_.emplace(name, value).second) {
      throw UsageError(fmt::format("--{} is given more than once", name));
    }
  }
}

std::string describeOptions(std::span<const Option> options) {
  std::vector<Option> usual(options.begin(), options.end());
  const auto forExperts =
      std::ranges::stable_partition(usual, std::logical_not{}, &Option::forExperts);
  std::ostringstream text;
  text << description({usual.begin(), forExperts.begin()}, "Options");
  if (!forExperts.empty()) text << '\n' << description(forExperts, "Options for experts");
  return text.str();
}

}  // namespace bbp::app
