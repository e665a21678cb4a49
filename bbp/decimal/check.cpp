#include "bbp/decimal/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "bbp/decimal/background.h"
#include "bbp/decimal/cpu_power.h"
#include "bbp/decimal/difference.h"
#include "bbp/decimal/gpu_power.h"
#include "bbp/decimal/product.h"

namespace bbp::decimal {
namespace {

using Kind = Finding::Kind;

constexpr double kHexPerDecimal = 0.83048202372184059;
constexpr unsigned kMostHexDigits = 1000;

// What a pass can tell, in decimal digits. A run and the dot products cost about their sum.
struct Window {
  u64 before;  // the end: a first wrong digit here is located
  u64 after;   // the end: so many nines or zeros of pi leave the last digit open
};
constexpr Window kEndWindow{100, 20};
constexpr Window kProbeWindow{0, 10};
constexpr Window kLocatingWindow{110, 20};  // with ten more digits to show

// Once cuFFT is loaded, a power of this length is quicker there.
constexpr u64 kLeastDigitsForOpenGpu = 500'000;

// 2^N is at most 10^(count - before), or else 16. So an error in the window stays below 16.
u64 hexDigitsFor(u64 count, Window window) {
  const auto digits = static_cast<double>(count - std::min(count, window.before));
  return std::max<u64>(1, static_cast<u64>(digits * kHexPerDecimal));
}

// Rounding N down costs up to two places.
u64 placesFor(Window window) { return window.before + window.after + 2; }

Query queryOf(u64 count, Window window) {
  const double wanted = std::ceil(static_cast<double>(placesFor(window)) * kHexPerDecimal);
  return {hexDigitsFor(count, window), std::min(kMostHexDigits, static_cast<unsigned>(wanted))};
}

bool isNarrow(const Finding& wrong) { return wrong.wrongBy - wrong.rightUpTo <= kEndWindow.before; }

// Short lengths come first, since all of them together cost less than one long one.
u64 nextProbe(const Finding& wrong) {
  const u64 middle = wrong.rightUpTo + (wrong.wrongBy - wrong.rightUpTo) / 2;
  return std::min(middle, std::max<u64>(1000, 8 * wrong.rightUpTo));
}

}  // namespace

class Check::State {
 public:
  State(const Digits& digits, Setup setup) : digits_(digits), setup_(std::move(setup)) {}

  [[nodiscard]] u64 size() const { return digits_.size(); }

  void requireIntactDigits() const {
    if (!digits_.isIntact()) throwFault("the digits have changed in memory");
  }

  // Throws Stopped.
  Finding pass(u64 count, End end, Window window) {
    for (;; window.after *= 4) {
      const Query query = queryOf(count, window);
      const Answer pi = ask(query);
      makePower(4 * query.hexDigits, count);
      const std::optional<Halves> halves = measure(pi, count, window, false);
      std::optional<Finding> finding =
          halves ? judge(*halves, count, end) : wrongBefore(count, window, query);
      if (finding) {
        if (finding->kind != Kind::kRight && measure(pi, count, window, true) != halves) {
          throwFault("two sums of the same digits differ");
        }
        finding->evidence = query;
        return *finding;
      }
      if (query.count == kMostHexDigits) {
        throw std::runtime_error(fmt::format(
            "{} hex digits leave decimal digit {} open: try another --up-to", query.count, count));
      }
    }
  }

 private:
  Answer ask(const Query& query) const {
    if (setup_.stop.stop_requested()) throw Stopped();
    std::optional<Answer> answer = setup_.pi(query);
    if (!answer) throw Stopped();
    if (answer->digits.size() != query.count) {
      throw std::logic_error("a run gave another number of digits than was asked for");
    }
    return std::move(*answer);
  }

  // For a step that is this part of a pass.
  [[nodiscard]] Monitor monitor(u64 count, double from, double to) const {
    return {setup_.stop, [=, this](double done) {
              if (setup_.progress) setup_.progress(count, from + done * (to - from));
            }};
  }

  static constexpr double kShareOfPower = 0.9;

  void makePower(u64 exponent, u64 count) {
    if (exponent == exponent_) return;
    exponent_ = 0;
    const Resources& resources = setup_.resources;
    const Monitor step = monitor(count, 0, kShareOfPower);
    if (resources.gpu && count >= kLeastDigitsForGpu && !std::exchange(triedGpu_, true)) {
      gpu_ = GpuPower::open(*resources.gpu);
    }
    if (!gpu_ || count < kLeastDigitsForOpenGpu ||
        !gpu_->compute(exponent, shortLimbWidth(count), step, power_)) {
      if (resources.gpu && count >= kLeastDigitsForGpu) noteFallback();
      power_ = Limbs();
      // GMP ends the process if it runs out of memory.
      requireRoom(count, {resources.threads, std::nullopt}, count);
      power_ = powerOnCpu(exponent, resources.threads, step);
    }
    exponent_ = exponent;
  }

  void noteFallback() {
    if (std::exchange(notedFallback_, true) || !setup_.note) return;
    setup_.note(fmt::format(
        "{}, so the decimal arithmetic runs on the CPU, which is slower",
        gpu_ ? "the GPU has too little free memory" : "cuFFT could not be started on the GPU"));
  }

  std::optional<Halves> measure(const Answer& pi, u64 count, Window window, bool again) const {
    const Factors factors{digits_, count, power_, exponent_};
    const Product product =
        multiply(factors, {setup_.prime, placesFor(window), setup_.resources.threads, again},
                 monitor(count, again ? 1 : kShareOfPower, 1));
    return differenceOf(pi, product, factors, setup_.prime);
  }

  // The error is too large to begin in the window.
  static Finding wrongBefore(u64 count, Window window, const Query& query) {
    if (query.hexDigits == 1) throwFault("a run says that pi does not begin with 3");
    Finding finding;
    finding.kind = Kind::kWrong;
    finding.wrongBy = count - window.before;
    return finding;
  }

  // Nothing if the bounds do not decide.
  [[nodiscard]] std::optional<Finding> judge(const Halves& halves, u64 count, End end) const {
    const Big units = floorOfQuotient(halves.least, 2);
    if (units != floorOfQuotient(halves.most, 2)) return std::nullopt;
    Finding finding;
    if (units == 0) {
      finding.kind = Kind::kRight;
      finding.rightUpTo = count;
      return finding;
    }
    const bool mayBeRounded = units == -1 && end == End::kOfFile;
    if (mayBeRounded && halves.least != halves.most) return std::nullopt;
    WrongDigit first = firstChange(digits_, count, units);
    finding.rightUpTo = first.position - 1;
    if (mayBeRounded && halves.least == -1) {
      finding.kind = Kind::kRounded;
    } else {
      finding.kind = Kind::kWrong;
      finding.wrongBy = first.position;
      finding.firstWrong = std::move(first);
    }
    return finding;
  }

  const Digits& digits_;
  Setup setup_;
  bool triedGpu_ = false;
  bool notedFallback_ = false;
  std::unique_ptr<GpuPower> gpu_;
  u64 exponent_ = 0;  // of `power_`, or 0 if there is none
  Limbs power_;
};

Query queryFor(u64 count) { return queryOf(count, kEndWindow); }

std::future<void> prepare(u64 count, const Resources& resources) {
  if (!resources.gpu || count < kLeastDigitsForGpu) return {};
  return std::async(std::launch::async, [gpu = *resources.gpu] { GpuPower::open(gpu); });
}

Check::Check(const Digits& digits, Setup setup)
    : state_(std::make_unique<State>(digits, std::move(setup))) {}

Check::~Check() = default;

Finding Check::check(u64 count, End end) {
  if (count == 0 || count > state_->size()) {
    throw std::invalid_argument(fmt::format("cannot check {} of {} digits", count, state_->size()));
  }
  try {
    Finding finding = state_->pass(count, end, kEndWindow);
    if (finding.kind == Kind::kWrong) state_->requireIntactDigits();
    return finding;
  } catch (const Stopped&) {
    return {};
  }
}

Finding Check::locate(const Finding& wrong) {
  if (wrong.kind != Kind::kWrong || wrong.firstWrong) return wrong;
  Finding bounds = wrong;
  try {
    while (!isNarrow(bounds)) {
      const Finding probe = state_->pass(nextProbe(bounds), End::kCut, kProbeWindow);
      bounds.rightUpTo = std::max(bounds.rightUpTo, probe.rightUpTo);
      if (probe.kind == Kind::kWrong) {
        bounds.wrongBy = probe.wrongBy;
        bounds.evidence = probe.evidence;
      }
      if (bounds.wrongBy <= bounds.rightUpTo) throwFault("two passes contradict each other");
    }
    // This pass alone shows that all digits before the wrong one are right.
    const u64 more = kLocatingWindow.before - kEndWindow.before;
    Finding found =
        state_->pass(std::min(state_->size(), bounds.wrongBy + more), End::kCut, kLocatingWindow);
    if (!found.firstWrong || found.wrongBy <= bounds.rightUpTo || found.wrongBy > bounds.wrongBy) {
      throwFault("two passes contradict each other");
    }
    state_->requireIntactDigits();
    return found;
  } catch (const Stopped&) {
    return bounds;
  }
}

double secondsOfPass(u64 count, const Resources& resources) {
  // Measured on an EPYC, and on an H100 with 16 cores.
  const double onCpu = resources.threads > 1 ? 5e-8 : 8e-8;
  return static_cast<double>(count) *
         (resources.gpu && count >= kLeastDigitsForGpu ? 4e-10 : onCpu);
}

SearchCost costOfLocating(const Finding& wrong, const Resources& resources) {
  if (wrong.kind != Kind::kWrong || wrong.firstWrong) return {};
  // It takes longest if every probe is right.
  SearchCost cost{1, secondsOfPass(wrong.wrongBy, resources)};
  for (Finding bounds = wrong; !isNarrow(bounds); ++cost.runs) {
    bounds.rightUpTo = nextProbe(bounds);
    cost.seconds += secondsOfPass(bounds.rightUpTo, resources);
  }
  return cost;
}

}  // namespace bbp::decimal
