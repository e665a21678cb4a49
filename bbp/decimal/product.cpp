#include "bbp/decimal/product.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "bbp/decimal/modulus.h"

namespace bbp::decimal {
namespace {

// A limb times a hash is below 2^114, so this many fit in an i128, and in the cache.
constexpr u64 kLimbsOfBlock = 4096;
constexpr u64 kLimbsOfOtherBlock = 4001;

// Products of two limbs are below 2^100, so those of a task fit too.
constexpr u64 kBlocksOfTask = 64;

// Of the limbs from a to b - 1, as if there were none before. All are modulo Q.
struct Residues {
  u64 shift = 1;  // B^(b - a)
  u64 hash = 0;   // h[b - 1]
  u64 power = 0;  // the sum of p[j] B^(j - a)
  u64 whole = 0;  // the sum of p[j] h[j]

  void append(const Residues& next, const Modulus& q) {
    whole = q.multiplyAdd(q.timesBase(hash), next.power, whole + next.whole);
    power = q.multiplyAdd(shift, next.power, power);
    hash = q.multiplyAdd(hash, next.shift, next.hash);
    shift = q.multiplyAdd(shift, next.shift);
  }
};

struct TaskSums {
  Residues residues;
  std::vector<i128> dots;  // for k from 1
};

// x[first] and those after it.
void copyLimbs(const Factors& factors, u64 first, std::span<i64> out) {
  const std::span<const u64> limbs = factors.digits.limbs();
  const u64 whole = factors.count / Digits::kDigitsOfLimb;
  const u64 rest = factors.count % Digits::kDigitsOfLimb;
  const u64 unit = tenToThe(Digits::kDigitsOfLimb - rest);
  const u64 last = rest == 0 ? 0 : limbs[whole] / unit * unit;
  for (u64 i = first; i < first + out.size(); ++i) {
    const u64 beyond = i == whole + 1 ? last : 0;
    const u64 limb = i == 0 ? 3 : (i <= whole ? limbs[i - 1] : beyond);
    out[i - first] = static_cast<i64>(limb);
  }
}

Residues residuesOf(std::span<const i64> p, const i64* x, const Modulus q) {
  constexpr u64 kLargest = Digits::kBase - 1;
  u64 hash = 0;
  u64 power = 0;
  i128 whole = 0;
  bool tooLarge = false;
  for (std::size_t j = 0; j < p.size(); ++j) {
    hash = q.timesBase(hash) + static_cast<u64>(x[j]);
    whole += i128{p[j]} * hash;
    power = q.timesBase(power) + q.value() + static_cast<u64>(p[p.size() - 1 - j]);
    tooLarge |= static_cast<u64>(p[j]) + kLargest > 2 * kLargest;
  }
  if (tooLarge) throwFault("a limb of a power of two is out of range");
  return {q.power(Digits::kBase, p.size()), q.reduce(hash), q.reduce(power), q.reduce(whole)};
}

i128 dotProduct(std::span<const i64> p, const i64* x) {
  i128 sum = 0;
  BBP_UNROLL(4)
  for (std::size_t j = 0; j < p.size(); ++j) sum += i128{p[j]} * x[j];
  return sum;
}

TaskSums sumTask(const Factors& factors, u64 task, u64 block, u64 depth, const Modulus& q) {
  TaskSums sums{{}, std::vector<i128>(depth)};
  std::vector<i64> x(block + depth);
  const u64 end = std::min<u64>(factors.power.size(), (task + 1) * kBlocksOfTask * block);
  for (u64 first = task * kBlocksOfTask * block; first < end; first += block) {
    const auto p = std::span(factors.power).subspan(first, std::min(block, end - first));
    copyLimbs(factors, first, x);
    sums.residues.append(residuesOf(p, x.data(), q), q);
    for (u64 k = 1; k <= depth; ++k) sums.dots[k - 1] += dotProduct(p, &x[k]);
  }
  return sums;
}

std::vector<TaskSums> sumTasks(const Factors& factors, const ProductOptions& options, u64 depth,
                               StepStatus& status) {
  const Modulus q(options.prime);
  const u64 block = options.otherBlocks ? kLimbsOfOtherBlock : kLimbsOfBlock;
  std::vector<TaskSums> tasks(divideUp<u64>(factors.power.size(), kBlocksOfTask * block));
  std::atomic<u64> next = 0;
  const auto work = [&] {
    for (u64 task = next++; task < tasks.size(); task = next++) {
      status.reach(static_cast<double>(task) / static_cast<double>(tasks.size()));
      tasks[task] = sumTask(factors, task, block, depth, q);
    }
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min<u64>(options.threads, tasks.size())) {
    helpers.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& helper : helpers) helper.get();
  return tasks;
}

}  // namespace

Product multiply(const Factors& factors, const ProductOptions& options, const Monitor& monitor) {
  // With L limbs, a dot product is at most L (B - 1)^2, so all after `depth` add up to less than
  // L B / B^depth.
  const u64 limbs = factors.power.size();
  const u64 depth =
      1 + divideUp<u64>(options.places + std::to_string(limbs).size(), Digits::kDigitsOfLimb);
  std::vector<TaskSums> tasks;
  runInBackground(monitor, OnStop::kWait,
                  [&](StepStatus& status) { tasks = sumTasks(factors, options, depth, status); });

  const Modulus q(options.prime);
  Residues all;
  for (const TaskSums& task : tasks) all.append(task.residues, q);
  if (all.power != q.power(2, factors.exponent)) {
    throwFault("a power of two fails its check modulo a prime");
  }
  Product product{all.whole, Big{limbs} * Digits::kBase, 1};
  for (u64 k = 0; k < depth; ++k) {
    product.scale *= Digits::kBase;
    product.value *= Digits::kBase;
    for (const TaskSums& task : tasks) product.value += Big{task.dots[k]};
  }
  return product;
}

void throwFault(const char* what) {
  throw std::runtime_error(
      fmt::format("{}: this machine computes wrongly, so there is no verdict on the digits. Try "
                  "again, or with another device",
                  what));
}

}  // namespace bbp::decimal
