#include "bbp/verify/run_values.h"

#include "bbp/arith/mersenne.h"
#include "bbp/checkpoint/certify.h"
#include "bbp/verify/formats/digit_sequence.h"

namespace bbp::verify {

std::uint64_t hashUpTo(const Computed& run, std::uint64_t last,
                       std::optional<std::uint64_t> prime) {
  const std::uint64_t first = run.request.position;
  return formats::extendHash((prime ? run.result.drawnHash : run.result.hash).value(),
                             run.digitsAt(first, last + 1 - first), prime.value_or(kHashModulus));
}

std::optional<std::string> digitsAfter(const Computed& run, std::uint64_t last, std::size_t count) {
  const std::size_t before = last + 1 - run.request.position;
  const auto all = static_cast<int>(before + count);
  if (4 * all >= run.result.spec.width) return std::nullopt;
  const Certificate longer = certify({WholeSum{run.result.spec, run.result.share}}, all);
  return longer.digits ? std::optional(longer.digits->substr(before)) : std::nullopt;
}

}  // namespace bbp::verify
