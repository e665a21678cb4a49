// Reads lines of words, each line led by a keyword. Failures are std::invalid_argument.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace bbp {

class LineReader {
 public:
  // Every line of `text` ends with a newline.
  LineReader(std::string_view text, std::size_t linesBefore) : text_(text), line_(linesBefore) {}

  // Moves on to the next line if that begins with `keyword`.
  bool enter(std::string_view keyword) {
    if (!words_.empty()) fail("it has too many words");
    if (!text_.starts_with(keyword) || !text_.substr(keyword.size()).starts_with(' ')) return false;
    words_ = takeUpTo('\n', text_).substr(keyword.size() + 1);
    ++line_;
    return true;
  }

  LineReader& expect(std::string_view keyword) {
    if (!enter(keyword)) fail(fmt::format("'{}' should follow it", keyword));
    return *this;
  }

  // Takes the next word if it is `label`, which leads an optional field.
  bool takeLabel(std::string_view label) {
    if (words_.substr(0, words_.find(' ')) != label) return false;
    takeUpTo(' ', words_);
    return true;
  }

  void expectEnd() const {
    if (!words_.empty() || !text_.empty()) fail("what follows it is out of place");
  }

  // The next word, converted by `parse`, which returns nothing for a malformed one.
  template <class Parse>
  auto word(Parse parse) {
    auto value = parse(takeUpTo(' ', words_));
    if (!value) fail("a word is missing or malformed");
    return *std::move(value);
  }

  template <class Number>
  Number number() {
    return word(numberIn<Number>);
  }

  template <class Number>
  static std::optional<Number> numberIn(std::string_view text) {
    Number value{};
    const char* end = text.data() + text.size();
    const std::from_chars_result result = std::from_chars(text.data(), end, value);
    if (result.ec != std::errc{} || result.ptr != end) return std::nullopt;
    return value;
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw std::invalid_argument(fmt::format("line {}: {}", line_, cause));
  }

 private:
  static std::string_view takeUpTo(char separator, std::string_view& text) {
    const std::string_view taken = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), taken.size() + 1));
    return taken;
  }

  std::string_view text_;   // after the current line
  std::string_view words_;  // what is left of the current line
  std::size_t line_;
};

}  // namespace bbp
