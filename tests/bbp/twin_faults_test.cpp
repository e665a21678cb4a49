// Faults planted inside a share, each of which must part the sum from its twin.
#include <gtest/gtest.h>

#include <random>
#include <stdexcept>
#include <vector>

#include "app/selftest/checks/prime_reference.h"
#include "bbp/arith/fp64.h"
#include "bbp/arith/montgomery.h"
#include "bbp/cpu/chunk_sum.h"
#include "bbp/cpu/cpu_backend.h"
#include "bbp/exact/tail.h"
#include "bbp/plan/batch_check.h"
#include "bbp/sieve/host_primes.h"

namespace bbp::test {
namespace {

// Whether a whole sum would fail its self-check with `wrong` in the place of `right`.
bool twinShows(const Share& wrong, const Share& right) {
  return !wrong.twinMinusSum().value().agreesWith(right.twinMinusSum().value());
}

Planner plannerOf(const SumSpec& spec, u32 tableReach = kDenseReach) {
  return {spec, {DeviceKind::kCpu, Arithmetic::kAuto, tableReach, 64}};
}

std::vector<Batch> batchesOf(const SumSpec& spec) {
  const Planner planner = plannerOf(spec);
  std::vector<Batch> batches;
  for (Range left = planner.body(wholeRange(spec)); !left.empty();
       left.low = batches.back().range.high) {
    batches.push_back(planner.firstBatch(left));
  }
  return batches;
}

// What a residue in each total adds to a share.
Share shareOfResidues(const SumSpec& spec, const Pass& pass, const std::vector<u64>& residues) {
  const std::vector<i128> limbs(static_cast<std::size_t>(widthOfTotals(spec) / kLimbBits));
  std::vector<Share> totals;
  totals.reserve(residues.size());
  for (const u64 residue : residues) totals.push_back(totalOfLimbs(spec, limbs, 0, {residue}));
  return shareOfTotals(pass.weights, totals);
}

TEST(TwinFaults, AWrongResidueOfAnyTotalShows) {
  std::mt19937_64 random(1);
  for (const FormulaInfo& info : kFormulas) {
    const SumSpec spec{.position = 10'000'000, .formula = info.formula, .hash = true};
    for (const Batch& batch : batchesOf(spec)) {
      for (const Pass& pass : batch.passes) {
        for (std::size_t i = 0; i < pass.totals(); ++i) {
          std::vector<u64> errors(pass.totals());
          errors[i] = u64{1} << random() % 64;
          EXPECT_TRUE(twinShows(shareOfResidues(spec, pass, errors), Share::zero(spec.width)))
              << info.name << ' ' << batch.range.low << ' ' << i;
        }
      }
    }
  }
}

// A lane's sum enters each total times its numerator there.
TEST(TwinFaults, AWrongSumOfAnyClassOfTheBodyShowsOrIsUnused) {
  u64 repeated = 0;
  for (const FormulaInfo& info : kFormulas) {
    for (u64 position = 100'000; position < 100'004; ++position) {
      const SumSpec spec{.position = position, .formula = info.formula, .hash = true};
      for (const Batch& batch : batchesOf(spec)) {
        for (const Pass& pass : batch.passes) {
          const auto* body = std::get_if<BodyPass>(&pass.work);
          for (u32 lane = 0; body != nullptr && lane < body->allLanes(); ++lane) {
            const auto [ofFormula, ofTwin] = BodyLane(*body, lane).numerators(*body);
            const Share error = shareOfResidues(spec, pass, {ofFormula, ofTwin});
            ASSERT_TRUE(error.hash == 0U || twinShows(error, Share::zero(spec.width)))
                << info.name << ' ' << position << ' ' << body->first << ' ' << lane;
            repeated += lane >= body->lanes && ofTwin != 0 ? 1 : 0;
          }
        }
      }
    }
  }
  EXPECT_GT(repeated, 0U);
}

TEST(TwinFaults, EachWrongBitOfEitherHashShows) {
  const SumSpec spec{.position = 3000, .hash = true};
  const Share right = selftest::primesByDefinition(spec, {1000, 1100});
  for (const auto field : {&Share::hash, &Share::twinHash}) {
    for (int bit = 0; bit < 64; ++bit) {
      Share wrong = right;
      wrong.*field = (wrong.*field).value() ^ u64 { 1 } << bit;
      EXPECT_TRUE(twinShows(wrong, right) && !wrong.agreesWith(right)) << bit;
    }
  }
}

template <class Moduli>
Share shareUpTo(const SumSpec& spec, const Pass& pass, const PrefixView& table, u64 p, u32 reach) {
  std::vector<HostSum> sums(pass.totals(), HostSum(spec));
  addPrimesUpTo<Moduli>(std::get<LongPrefixPass>(pass.work), table, {p, {0}, 1}, {reach},
                        &sums[classOfPrime(p) * LongPrefixPass::kTotalsOfClass]);
  std::vector<Share> totals;
  totals.reserve(sums.size());
  for (HostSum& sum : sums) totals.push_back(sum.total());
  return shareOfTotals(pass.weights, totals);
}

TEST(TwinFaults, AReachThatIsOffByOneShows) {
  constexpr u32 kTableReach = 3 * kDenseReach;
  std::mt19937_64 random(2);
  for (const FormulaInfo& info : kFormulas) {
    const auto table = PrefixTable::build(info.formula, kTableReach, {});
    for (int trial = 0; trial < 800; ++trial) {
      const bool doubles = trial % 2 == 0;
      const SumSpec spec{.position = 10'000'000 + random() % 1'000'000'000,
                         .formula = info.formula,
                         .arithmetic = doubles ? Arithmetic::kFp64 : Arithmetic::kMontgomery};
      // Dense rows, sparse rows, and now and then the end of the table.
      const u64 wanted = trial % 25 == 0 ? kTableReach : 60 + random() % (kTableReach - 60);
      u64 p = 2 * spec.shift() / wanted;
      while (!isPrime(p)) ++p;
      const Pass pass = plannerOf(spec, kTableReach).firstBatch({p, p + 1}).passes.back();
      const auto upTo = doubles ? shareUpTo<Fp64Moduli<Doubles<1>>>
                                : shareUpTo<MontgomeryModuli<1, Squares::kOfCpu>>;
      const auto reach = static_cast<u32>(2 * spec.shift() / p);
      Share right = upTo(spec, pass, table->view(), p, reach);
      right.count = 1;
      if (trial % 40 < 2) {
        ASSERT_TRUE(right.agreesWith(selftest::primesByDefinition(spec, {p, p + 1})));
      }
      for (const u32 wrong : {reach - 1, reach + 1}) {
        ASSERT_TRUE(twinShows(upTo(spec, pass, table->view(), p, wrong), right))
            << info.name << ' ' << spec.position << ' ' << p << ' ' << wrong;
      }
    }
  }
}

void expectRefused(const SumSpec& spec, const Batch& batch) {
  EXPECT_THROW(checkBatch(spec, batch), std::runtime_error) << batch.range.low;
}

TEST(TwinFaults, ABatchThatTakesTheWrongTermsIsRefused) {
  for (const FormulaInfo& info : kFormulas) {
    const SumSpec spec{.position = 10'000'000, .formula = info.formula};
    const std::vector<Batch> batches = batchesOf(spec);
    for (std::size_t i = 0; i < batches.size(); ++i) {
      const Batch& right = batches[i];
      checkBatch(spec, right);
      // One number too many, where the next batch has another prefix, table or power.
      if (i + 1 < batches.size() && right.passes[0].holds<ShortPrefixPass>() &&
          right.passes[0].weights != batches[i + 1].passes[0].weights) {
        expectRefused(spec, {{right.range.low, right.range.high + 1}, right.passes});
        expectRefused(spec, {{right.range.high - 1, right.range.high + 1}, batches[i + 1].passes});
      }
      if (!right.walks()) continue;
      if (i + 1 < batches.size() && !batches[i + 1].walks()) {
        expectRefused(spec, {{right.range.high - 1, right.range.high + 1}, batches[i + 1].passes});
      }
      for (int fault = 0; fault < 4; ++fault) {
        Batch wrong = right;
        auto& pass = std::get<WalkPass>(wrong.passes[0].work);
        Walk& walk = pass.walks[pass.walkCount - 1];
        if (fault == 0) ++walk.lastOfBody;
        if (fault == 1) --walk.lastOfBody;
        if (fault == 2) ++walk.lastInTable;
        if (fault == 3) wrong.passes.pop_back();
        if (!wrong.passes.empty()) expectRefused(spec, wrong);
      }
    }
  }
}

TEST(TwinFaults, TheBackEndRefusesABodyWithATermTooMany) {
  const SumSpec spec{.position = 3000, .hash = true};
  Batch batch = batchesOf(spec).front();
  ++std::get<BodyPass>(batch.passes.back().work).lanesAtEnd;
  EXPECT_THROW(shareOfChunk(spec, {batch, {}}, {}, {}), std::runtime_error);
}

TEST(TwinFaults, LosingTheFactorOfTheTwinShows) {
  constexpr u64 kFactor = kTwinFactor;
  const SumSpec spec{.position = 1'000'000'000'000};
  const Range range{kFactor, kFactor + 1};
  EXPECT_TRUE(
      twinShows(tailShare(spec, range), makeCpuBackend(1)->compute(spec, range, {}).value()));
}

}  // namespace
}  // namespace bbp::test
