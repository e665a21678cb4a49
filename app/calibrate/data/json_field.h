// A value of a JSON document that knows its place, so that a complaint can name it.
#pragma once

#include <fmt/format.h>

#include <charconv>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bbp::calibration {

// The document outlives it. Whatever is not as asked for throws std::runtime_error.
class JsonField {
 public:
  explicit JsonField(const nlohmann::json& value, std::string place = "")
      : value_(&value), place_(std::move(place)) {}

  [[noreturn]] void refuse(std::string_view flaw) const {
    throw std::runtime_error(fmt::format("{} {}", place_.empty() ? "the JSON" : place_, flaw));
  }

  JsonField operator[](const std::string& key) const {
    if (!value_->is_object()) refuse("is not an object");
    std::string place = place_.empty() ? key : place_ + '.' + key;
    const auto found = value_->find(key);
    if (found == value_->end()) throw std::runtime_error(place + " is missing");
    return JsonField(*found, std::move(place));
  }

  // For a key that older files lack: null if it is missing, or if this value is null.
  [[nodiscard]] JsonField added(const std::string& key) const {
    static const nlohmann::json kNull;
    const bool missing = isNull() || (value_->is_object() && !value_->contains(key));
    return missing ? JsonField(kNull) : (*this)[key];
  }

  [[nodiscard]] bool isNull() const { return value_->is_null(); }

  [[nodiscard]] std::vector<JsonField> items() const {
    if (!value_->is_array()) refuse("is not a list");
    std::vector<JsonField> fields;
    for (const nlohmann::json& item : *value_) {
      fields.emplace_back(item, fmt::format("{}[{}]", place_, fields.size()));
    }
    return fields;
  }

  [[nodiscard]] std::string text() const {
    if (!value_->is_string()) refuse("is not a string");
    return value_->get<std::string>();
  }

  [[nodiscard]] std::string textOrEmpty() const { return value_->is_null() ? "" : text(); }

  [[nodiscard]] bool flag() const {
    if (!value_->is_boolean()) refuse("is neither true nor false");
    return value_->get<bool>();
  }

  // Finite, since the parser refuses others, and not negative.
  [[nodiscard]] double amount() const {
    if (!value_->is_number()) refuse("is not a number");
    const auto number = value_->get<double>();
    if (number < 0) refuse("is negative");
    return number;
  }

  [[nodiscard]] std::optional<double> amountOrNothing() const {
    return value_->is_null() ? std::nullopt : std::optional(amount());
  }

  // Not negative. It may be a string of digits, as are those that can pass 2^53.
  template <class Integer>
  [[nodiscard]] Integer whole() const {
    const std::uint64_t number = unsignedValue();
    if (!std::in_range<Integer>(number)) refuse("is too large");
    return static_cast<Integer>(number);
  }

  template <class Integer>
  [[nodiscard]] std::optional<Integer> wholeOrNothing() const {
    return isNull() ? std::nullopt : std::optional(whole<Integer>());
  }

 private:
  [[nodiscard]] std::uint64_t unsignedValue() const {
    const bool natural =
        value_->is_number_unsigned() || (value_->is_number_integer() && *value_ >= 0);
    if (natural) return value_->get<std::uint64_t>();
    const std::string digits = value_->is_string() ? text() : "";
    const char* const end = digits.data() + digits.size();
    std::uint64_t number = 0;
    const auto [stop, error] = std::from_chars(digits.data(), end, number);
    if (error != std::errc() || stop != end) refuse("is not a whole number from 0 up, in digits");
    return number;
  }

  const nlohmann::json* value_;
  std::string place_;
};

}  // namespace bbp::calibration
