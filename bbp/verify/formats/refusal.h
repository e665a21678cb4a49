// How a reader gives up. readExpectedDigits() puts the file's name before the cause.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "bbp/util/text.h"

namespace bbp::formats {

template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> cause, Values&&... values) {
  throw std::runtime_error(fmt::format(cause, std::forward<Values>(values)...));
}

// What `read` returns. If it refuses, `place` goes before the cause, unless it is there already.
template <class Read>
auto within(std::string_view place, Read read) {
  try {
    return read();
  } catch (const std::runtime_error& error) {
    if (std::string_view(error.what()).starts_with(fmt::format("{}: ", place))) throw;
    refuse("{}: {}", place, printable(error.what()));
  }
}

}  // namespace bbp::formats
