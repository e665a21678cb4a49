#include "bbp/reference/known_digits.h"

#include <fmt/format.h>

#include <array>

namespace bbp {

SumSpec KnownShare::spec(Method method, Formula formula, Arithmetic arithmetic) const {
  SumSpec spec{position, method, formula, arithmetic};
  spec.width = widthFor(spec, static_cast<int>(digits.size()));
  return spec;
}

std::vector<Range> KnownShare::rangesOf(const SumSpec& spec) const {
  return ranges.empty() ? std::vector{wholeRange(spec)} : ranges;
}

std::optional<std::string> KnownShare::mismatchOn(Backend& backend, const SumSpec& spec) const {
  Share share = Share::zero(spec.width);
  for (const Range range : rangesOf(spec)) share += backend.compute(spec, range, {}).value();
  return mismatchOf(share);
}

std::optional<std::string> KnownShare::mismatchOf(const Share& share) const {
  const auto found = share.sum.certifiedDigits(static_cast<int>(digits.size()));
  if (found == digits) {
    if (!ranges.empty() || !share.twin || share.twin->agreesWith(share.sum)) return std::nullopt;
    return fmt::format("at position {} the digits are right, but their twin is wrong", position);
  }
  return fmt::format("at position {} it gives {}, not {}", position,
                     found.value_or("no certain digits"), digits);
}

// From Bailey, Borwein and Plouffe, and at 1e10 from bbpCudaImplementation.
KnownShare publishedDigits(int exponent) {
  constexpr int kFirstExponent = 6;
  static const std::array<KnownShare, 5> kPublished{{
      {1'000'000, "26C65E52CB4593", {}},
      {10'000'000, "17AF5863EFED8D", {}},
      {100'000'000, "ECB840E21926EC", {}},
      {1'000'000'000, "85895585A0428B", {}},
      {10'000'000'000, "921C73C6838FB2B6223630F", {}},
  }};
  return kPublished.at(static_cast<std::size_t>(exponent - kFirstExponent));
}

}  // namespace bbp
