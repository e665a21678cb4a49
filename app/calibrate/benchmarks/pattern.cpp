#include "app/calibrate/benchmarks/pattern.h"

#include <fmt/format.h>

#include "bbp/util/text.h"

namespace bbp::calibration {

Faults faultsIn(std::span<const u64> words, u64 address, Pattern expected) {
  Faults faults;
  for (const u64 found : words) {
    if (const u64 word = expected.at(address); found != word) {
      if (faults.words == 0) faults = {0, 0, address, word, found};
      ++faults.words;
      faults.bits |= found ^ word;
    }
    address += sizeof(u64);
  }
  return faults;
}

std::optional<std::string> describe(const Faults& faults) {
  if (faults.words == 0) return std::nullopt;
  return fmt::format("{} wrong, in bits {:#018x}: address {:#x} gave {:#018x}, not {:#018x}",
                     counted(faults.words, "word"), faults.bits, faults.address, faults.found,
                     faults.expected);
}

}  // namespace bbp::calibration
