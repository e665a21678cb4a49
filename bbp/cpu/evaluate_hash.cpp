// Highway compiles this file once for each instruction set, and picks one at run time.

// Vectors of a size that is unknown when compiling cannot be members of a class. The targets
// past AVX3, whose bits are lower, would compile the same instructions again.
#define HWY_DISABLED_TARGETS                                                               \
  (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | (HWY_AVX3 - 1) | HWY_RVV | HWY_SSE4 | \
   HWY_SSSE3)

#include "bbp/cpu/evaluate_hash.h"

#if BBPPI_HAVE_HIGHWAY
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bbp/cpu/evaluate_hash.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#else
#include "bbp/cpu/no_highway.h"
#endif

#if HWY_NATIVE_FMA
#include "bbp/cpu/vector_words-inl.h"
#endif

HWY_BEFORE_NAMESPACE();
namespace bbp::HWY_NAMESPACE {

#if HWY_NATIVE_FMA
using Word = VectorWords;
constexpr std::size_t kLanes = VectorWords::kLanes;
Word load(const u64* words) { return VectorWords::load(words); }
void store(const Word& x, u64* words) { x.store(words); }
#else
using Word = u64;
constexpr std::size_t kLanes = 1;
Word load(const u64* words) { return *words; }
void store(Word x, u64* words) { *words = x; }
#endif

// Adds up the fractions lane by lane, into the first ones. Returns how many are left.
HWY_FLATTEN std::size_t combineFractions(std::vector<u64>& numerators,
                                         std::vector<u64>& denominators) {
  const std::size_t size = divideUp(numerators.size(), kLanes) * kLanes;
  numerators.resize(size, 0);
  denominators.resize(size, 1);
  HashFraction<Word> sum{Word(0), Word(1)};
  for (std::size_t i = 0; i < size; i += kLanes)
    sum.add(load(&numerators[i]), load(&denominators[i]));
  store(sum.numerator, numerators.data());
  store(sum.denominator, denominators.data());
  return kLanes;
}

HWY_FLATTEN void addBody(const BodyPass& pass, const std::stop_token& stop, ResidueSum& total,
                         ResidueSum& twin) {
  for (u32 start = 0; start < pass.allLanes() && !stop.stop_requested(); start += kLanes) {
    std::array<Words<kLanes>, 3> words;
    std::array<Words<kLanes>, 2> numerators;
    for (u32 k = 0; k < kLanes; ++k) {
      const BodyLane lane(pass, start + k);
      words[0][k] = lane.first;
      words[1][k] = lane.lastNumerator;
      words[2][k] = lane.lastDenominator;
      const auto [ofFormula, ofTwin] = lane.numerators(pass);
      numerators[0][k] = ofFormula;
      numerators[1][k] = ofTwin;
    }
    auto sum = ReciprocalSum<Word>::of(load(words[0].data()), 2 * u64{pass.lanes}, pass.rounds);
    sum.add(load(words[1].data()), load(words[2].data()));
    for (Words<kLanes>& own : numerators)
      store(hashProduct(load(own.data()), sum.numerator), own.data());
    store(sum.denominator, words[0].data());
    total.add(numerators[0], words[0]);
    twin.add(numerators[1], words[0]);
  }
}

}  // namespace bbp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bbp {

HWY_EXPORT(combineFractions);
HWY_EXPORT(addBody);

void ResidueSum::add(std::span<const u64> numerators, std::span<const u64> denominators) {
  numerators_.insert(numerators_.end(), numerators.begin(), numerators.end());
  denominators_.insert(denominators_.end(), denominators.begin(), denominators.end());
  constexpr std::size_t kMostWaiting = 768;  // they stay in the first cache
  if (numerators_.size() >= kMostWaiting) combine();
}

void ResidueSum::combine() {
  const std::size_t left = HWY_DYNAMIC_DISPATCH(combineFractions)(numerators_, denominators_);
  numerators_.resize(left);
  denominators_.resize(left);
}

u64 ResidueSum::finish() {
  HashFraction<u64> sum{0, 1};
  for (std::size_t i = 0; i < numerators_.size(); ++i) sum.add(numerators_[i], denominators_[i]);
  return hashResidue(sum);
}

void evaluateBody(const BodyPass& pass, const std::stop_token& stop, ResidueSum& sum,
                  ResidueSum& twin) {
  HWY_DYNAMIC_DISPATCH(addBody)(pass, stop, sum, twin);
}

}  // namespace bbp
#endif
