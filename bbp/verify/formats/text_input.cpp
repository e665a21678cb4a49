#include "bbp/verify/formats/text_input.h"

#include <algorithm>
#include <cctype>

#include "bbp/util/text.h"

namespace bbp::formats {

std::string Line::name() const { return "line " + std::to_string(number); }

std::optional<std::string_view> Line::valueOf(std::string_view label) const {
  const std::size_t colon = std::min(text.find(':'), text.size());
  if (lowered(trimmed(text.substr(0, colon), " \t>")) != label) return std::nullopt;
  return trimmed(text.substr(std::min(colon + 1, text.size())));
}

Lines linesOf(std::string_view content) {
  Lines lines;
  for (std::size_t number = 1; !content.empty(); ++number) {
    const std::string_view line = content.substr(0, content.find_first_of("\r\n"));
    content.remove_prefix(line.size());
    if (!trimmed(line).empty()) lines.push_back({number, line, !content.empty()});
    content.remove_prefix(content.starts_with("\r\n") ? 2 : content.empty() ? 0 : 1);
  }
  return lines;
}

std::string lowered(std::string_view words) {
  std::string result(words);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

}  // namespace bbp::formats
