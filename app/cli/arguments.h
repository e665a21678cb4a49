// Splits a command line into options and files. Each command interprets the values.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bbp/util/text.h"

namespace bbp::app {

struct Option {
  const char* name;       // without the dashes
  const char* valueName;  // empty if it takes no value
  const char* help;
  bool forExperts = false;  // --help lists it apart
};

inline constexpr Option kJsonOption{"json", "", "print one JSON object"};
inline constexpr Option kQuietOption{"quiet", "", "print no progress, only warnings and errors"};
inline constexpr Option kHelpOption{"help", "", "print this help"};

// Whether a command takes names of files besides its options.
enum class Files : std::uint8_t { kNone, kAny };

class Arguments {
 public:
  // Throws UsageError for a stray word, a missing value, and an option that is unknown, abbreviated
  // or repeated.
  Arguments(std::span<const std::string> words, std::span<const Option> options,
            Files files = Files::kNone);

  // The words that are neither options nor values. That includes "-", and every word after "--".
  [[nodiscard]] const std::vector<std::string>& files() const { return files_; }

  [[nodiscard]] bool has(const std::string& option) const { return values_.contains(option); }

  // The value as `parse` reads it, if the option was given. A UsageError gains the option's name.
  template <class Parse>
  [[nodiscard]] auto value(const std::string& option, Parse parse) const
      -> std::optional<std::invoke_result_t<Parse, std::string_view>> {
    if (!has(option)) return std::nullopt;
    try {
      return parse(values_.at(option));
    } catch (const UsageError& error) {
      throw UsageError("--" + option + ": " + error.what());
    }
  }

 private:
  std::map<std::string, std::string> values_;
  std::vector<std::string> files_;
};

// The table of options for --help.
std::string describeOptions(std::span<const Option> options);

}  // namespace bbp::app
