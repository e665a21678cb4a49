// Takes the digits of a passage from its text, piece by piece, and finds where it ends.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "bbp/verify/formats/passage_layout.h"
#include "bbp/verify/formats/remark.h"

namespace bbp::formats {

class PassageReader {
 public:
  // All that a later piece depends on.
  struct Place {
    std::uint64_t line = 1;
    bool inLine = true;       // digits of this line came before
    std::uint64_t count = 0;  // of the digits so far
  };

  // The first character that is no part of the passage. What follows has yet to be judged.
  struct End {
    std::uint64_t line = 1;
    std::uint64_t count = 0;  // of the digits before it
    char stray = '\0';
    bool isDamage = false;  // it stands among digits
  };

  // `exponent` is the one that may follow the digits: 1 for 0.314e1.
  PassageReader(Layout layout, int exponent, std::uint64_t line);

  // Returns how many bytes it has read. Unless `text` is the last, it must be kPieceBytes long, and
  // its end is left for the next call: only what follows a number tells whether it is more digits.
  std::size_t read(std::string_view text, bool isLast);

  // Those of the last call, which may point into its text.
  [[nodiscard]] std::string_view digits() const { return digits_; }

  [[nodiscard]] const Place& place() const { return place_; }
  void goTo(Place place);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const std::optional<End>& end() const { return end_; }
  [[nodiscard]] std::uint64_t lastLine() const { return lastLine_; }  // with digits

  [[nodiscard]] const Remark& wrongLabels() const { return wrongLabels_; }
  [[nodiscard]] const std::string& doubtfulNumber() const { return doubtfulNumber_; }

 private:
  std::size_t readPlain(std::string_view text);
  std::size_t readLines(std::string_view text, bool isLast);

  // `line` lies in `text`. These give the place in it where the passage ends, if it does.
  const char* readLine(std::string_view line, std::string_view text);
  const char* readLastDigits(std::string_view line, std::string_view text);
  const char* readUpToStray(std::string_view line, std::size_t run);

  bool readLabelled(std::string_view digits, std::string_view label);
  void take(std::string_view text);

  Layout layout_;
  int exponent_;
  Place place_;
  std::uint64_t lastLine_;
  std::optional<End> end_;
  Remark wrongLabels_;
  std::string doubtfulNumber_;  // set apart at the end, and read as digits
  std::string kept_;
  std::string_view digits_;
};

}  // namespace bbp::formats
