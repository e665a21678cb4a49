#include "bbp/verify/formats/decimal_stream.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "bbp/decimal/digits.h"
#include "bbp/verify/formats/refusal.h"

namespace bbp::formats {

void readDecimal(DigitStream& stream, std::uint64_t expected, const ReadOptions& options,
                 ParsedFile& parsed) {
  const std::uint64_t most = options.upTo.value_or(UINT64_MAX);
  std::uint64_t allowed = 0;
  const auto requireRoom = [&](std::uint64_t count) {
    if (options.requireRoom && count > 0) options.requireRoom(count);
    allowed = count + count / 64;  // so that a long read asks seldom
  };
  requireRoom(std::min(expected, most));
  auto digits = std::make_shared<decimal::Digits>();
  // Unless someone has judged it, the size of a sparse or damaged file must not claim the memory.
  digits->reserve(options.requireRoom ? allowed : std::min(allowed, std::uint64_t{1} << 30));
  while (!parsed.goesOn) {
    if (options.control.stop.stop_requested()) refuse("reading was stopped");
    const std::string_view piece = stream.next(digits->size() + 1);
    if (piece.empty()) break;
    const std::string_view wanted = piece.substr(0, most - digits->size());
    parsed.goesOn = wanted.size() < piece.size();
    if (digits->size() + wanted.size() > allowed) requireRoom(digits->size() + wanted.size());
    digits->append(wanted);
    if (options.control.progress) options.control.progress(digits->size());
  }
  if (digits->size() == 0) refuse("it holds no digits");
  requireRoom(digits->size());
  parsed.decimal = std::move(digits);
}

void refuseDecimalFromMiddle(std::string_view cause) {
  refuse(
      "{}, and decimal digits can be checked only with all those before them: give a file that "
      "starts 3.14159",
      cause);
}

}  // namespace bbp::formats
