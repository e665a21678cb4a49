#include "bbp/exact/prefix_table.h"

#include <algorithm>
#include <bit>
#include <boost/integer/mod_inverse.hpp>
#include <map>
#include <span>

#include "bbp/exact/running_prefix.h"
#include "bbp/series/formula.h"

namespace bbp {
namespace {

// A term between rows costs fifty times what it does in one, so rows are as close as memory allows:
// a 96th of their reach apart in a table of 2^19, and closer in a smaller one.
u32 nextRowReach(u32 u, u32 tableReach) {
  if (u < kDenseReach) return u + 1;
  constexpr u64 kRowsTimesReach = u64{96} << 19;
  const u64 periods = std::max<u64>(1, u64{u} * tableReach / (kRowsTimesReach * kTermPeriod));
  return u == tableReach ? u + kTermPeriod : std::min(tableReach, u + kTermPeriod * low32(periods));
}

std::vector<ShortPrefix> listShortPrefixes(Formula formula) {
  std::vector<ShortPrefix> prefixes;
  RunningPrefix prefix(formula, kDenseReach);
  for (u32 u = 1;; ++u) {
    if (!prefix.advanceTo(u)) continue;
    u32 inversesAt = 0;
    if (!prefixes.empty()) {
      ShortPrefix& last = prefixes.back();
      last.endReach = u;
      inversesAt =
          last.minusInversesAt + (prefix.denominator() == last.denominator ? 0 : last.denominator);
    }
    if (prefix.denominator() > 0xFFFF) return prefixes;
    const auto ofFormula = static_cast<i64>(prefix.ofFormula());
    const auto ofZero = static_cast<i64>(prefix.withZero()) - ofFormula;
    const int twos = std::countr_zero(static_cast<u64>(ofFormula | ofZero));
    prefixes.push_back({u, u, ofFormula >> twos, ofZero >> twos,
                        static_cast<u32>(prefix.denominator()),
                        static_cast<int>(prefix.shift()) - twos, inversesAt});
  }
}

// -1 / r modulo an odd modulus for each r, or 0 where there is none. Doubling r halves that.
void appendMinusInverses(std::vector<u16>& all, u32 modulus) {
  all.resize(all.size() + modulus);
  const std::span<u16> table = std::span(all).last(modulus);
  std::vector<u8> done(modulus);
  for (u32 first = 1; first < modulus; ++first) {
    if (done[first] != 0) continue;
    const int inverse =
        boost::integer::mod_inverse(static_cast<int>(first), static_cast<int>(modulus));
    u32 entry = inverse == 0 ? 0 : modulus - static_cast<u32>(inverse);
    for (u32 r = first; done[r] == 0; r = std::min(2 * r, 2 * r - modulus)) {
      done[r] = 1;
      table[r] = static_cast<u16>(entry);
      entry = (entry + entry % 2 * modulus) / 2;
    }
  }
}

std::vector<PeriodTerm> listPeriodTerms(Formula formula) {
  const auto weights = termWeights(formula);
  std::vector<PeriodTerm> terms;
  for (u32 v = 1; v <= kTermPeriod; ++v) {
    const TermWeights& at = weights[v % kTermPeriod];
    if (!at.any() && v < kTermPeriod) continue;
    const u32 twos = v / 2 - (terms.empty() ? 0 : terms.back().offset / 2);
    terms.push_back({v, twos, v << twos, at.inFormula, at.inFormula + at.inZero});
  }
  return terms;
}

// Limb i of number * 2^twos, for twos of either sign.
u64 limbOf(const Big& number, int twos, u32 i) {
  static_assert(sizeof(boost::multiprecision::limb_type) == sizeof(u64));
  const auto word = [&](i64 at) -> u64 {
    return 0 <= at && at < static_cast<i64>(number.backend().size()) ? number.backend().limbs()[at]
                                                                     : 0;
  };
  const i64 bit = i64{i} * kLimbBits - twos;
  const u128 words = u128{word((bit >> 6) + 1)} << 64 | word(bit >> 6);
  return static_cast<u64>(words >> (bit & 63)) % (u64{1} << kLimbBits);
}

u32 limbsIn(const Big& number, int twos) {
  return static_cast<u32>(static_cast<int>(msb(number)) + twos) / kLimbBits + 1;
}

// No prefix of either numerator is negative.
PrefixRow appendRow(PrefixTable& table, const RunningPrefix& prefix, u32 reach) {
  // The twos of even denominators can take the shift past reach / 2. L then holds the excess.
  const Big both = prefix.ofFormula() | prefix.withZero();
  const int wanted = static_cast<int>(reach / 2) - static_cast<int>(prefix.shift());
  const int twos = std::max(wanted, -static_cast<int>(lsb(both)));
  const PrefixRow row{
      {static_cast<u32>(table.numerators.size()), limbsIn(both, twos)},
      {static_cast<u32>(table.denominators.size()), limbsIn(prefix.denominator(), twos - wanted)},
      reach};
  for (u32 i = 0; i <= row.numerators.count; ++i) {
    table.numerators.push_back(
        {limbOf(prefix.ofFormula(), twos, i), limbOf(prefix.withZero(), twos, i)});
  }
  for (u32 i = 0; i <= row.denominator.count; ++i) {
    table.denominators.push_back(limbOf(prefix.denominator(), twos - wanted, i));
  }
  return row;
}

// L has fewer than 1.5 u / a bits, for the least a, and the numerators u / 2 more.
void reserveLimbs(PrefixTable& table, Formula formula, u32 reach) {
  std::size_t halves = 0;
  std::size_t denominators = 0;
  for (u32 u = 1; u <= reach; u = nextRowReach(u, reach)) {
    halves += u / 2 / kLimbBits + 1;
    denominators += 3 * u / 2 / seriesOf(formula)[0].a / kLimbBits + 3;
  }
  table.numerators.reserve(halves + denominators);
  table.denominators.reserve(denominators);
}

}  // namespace

const std::vector<ShortPrefix>& shortPrefixes(Formula formula) {
  static const auto kLists = [] {
    std::map<Formula, std::vector<ShortPrefix>> lists;
    for (const FormulaInfo& info : kFormulas) lists[info.formula] = listShortPrefixes(info.formula);
    return lists;
  }();
  return kLists.at(formula);
}

std::shared_ptr<const PrefixTable> PrefixTable::build(Formula formula, u32 reach,
                                                      const std::stop_token& stop) {
  auto table = std::make_shared<PrefixTable>();
  for (const ShortPrefix& prefix : shortPrefixes(formula)) {
    if (prefix.minusInversesAt == table->minusInverses.size()) {
      appendMinusInverses(table->minusInverses, prefix.denominator);
    }
  }
  table->terms = listPeriodTerms(formula);

  reserveLimbs(*table, formula, reach);
  RunningPrefix prefix(formula, reach);
  PrefixRow row{};  // no prime has a u below the first term's
  for (u32 u = 0; u <= reach; u = nextRowReach(u, reach)) {
    if (stop.stop_requested()) return nullptr;
    prefix.advanceTo(u);
    if (u >= seriesOf(formula)[0].a) row = appendRow(*table, prefix, u);
    const u32 places = u < kDenseReach ? 1 : (nextRowReach(u, reach) - u) / kTermPeriod;
    table->rows.insert(table->rows.end(), places, row);
  }
  return table;
}

}  // namespace bbp
