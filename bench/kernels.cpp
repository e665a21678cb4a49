// Checks and times the matrix kernels, and prints one JSON object for each variant and shape.
//
//   bbppi_kernels [--once] [PATTERN]
//
// PATTERN is a regular expression, searched for in "workload/MxNxK/variant". --once launches each
// match a single time, unchecked, for a profiler.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <random>
#include <regex>

#include "gemm_kernels/timing.h"

namespace bbp::gemm {
namespace {

constexpr int kRounds = 12;
constexpr double kTurnSeconds = 0.01;

struct Case {
  Workload workload;
  Shape shape;
};

constexpr auto kCases = std::to_array<Case>({
    {Workload::kTranspose, {1024, 1024}},
    {Workload::kTranspose, {16384, 16384}},
    {Workload::kSgemm, {1024, 1024, 1024}},
    {Workload::kSgemm, {4096, 4096, 4096}},
    {Workload::kHgemm, {4096, 4096, 4096}},
    {Workload::kHgemm, {8192, 8192, 8192}},
    {Workload::kHgemmHalfSums, {4096, 4096, 4096}},
    {Workload::kHgemmHalfSums, {8192, 8192, 8192}},
    {Workload::kSpmm, {512, 1024, 5120, 64, 8}},
    {Workload::kSpmm, {8192, 8192, 8192, 128, 4}},
    {Workload::kSpmm, {8192, 8192, 8192, 128, 16}},
});

std::string shapeName(const Case& which) {
  const Shape& shape = which.shape;
  if (which.workload == Workload::kTranspose) return fmt::format("{}x{}", shape.m, shape.n);
  const std::string sides = fmt::format("{}x{}x{}", shape.m, shape.n, shape.k);
  return shape.g == 0 ? sides : fmt::format("{} V={} G={}", sides, shape.v, shape.g);
}

nlohmann::json rowOf(const Case& which, const Variant& variant) {
  const Work work = workOf(which.workload, which.shape);
  return {{"workload", name(which.workload)},
          {"shape", shapeName(which)},
          {"variant", variant.name},
          {"vendor", variant.role == Role::kVendor},
          {"operations", work.operations},
          {"dense_operations", work.denseOperations},
          {"bytes", work.bytes}};
}

std::vector<const Variant*> chooseVariants(const Case& which, const std::regex& pattern) {
  std::vector<const Variant*> chosen;
  for (const Variant& variant : variants()) {
    const std::string path =
        fmt::format("{}/{}/{}", name(which.workload), shapeName(which), variant.name);
    if (variant.workload != which.workload || !std::regex_search(path, pattern)) continue;
    if (const auto reason = whyNot(variant, which.shape, currentCapability())) {
      nlohmann::json row = rowOf(which, variant);
      row["skipped"] = *reason;
      fmt::print("{}\n", row.dump());
    } else {
      chosen.push_back(&variant);
    }
  }
  return chosen;
}

struct Timing {
  double seconds = 0;
  double baselineSeconds = 0;  // of the first vendor's variant, in the same turns
};

// Each tuned variant takes turns with the baselines alone: a slower kernel between them would let
// the chip cool for whichever came next. The plain variants are timed together.
std::vector<Timing> timeInGroups(const std::vector<const Variant*>& chosen,
                                 const std::vector<Launch>& launches) {
  std::map<Role, std::vector<std::size_t>> byRole;
  for (std::size_t i = 0; i < chosen.size(); ++i) byRole[chosen[i]->role].push_back(i);
  const std::vector<std::size_t>& vendors = byRole[Role::kVendor];
  std::vector<Timing> timings(chosen.size());
  const auto time = [&](const std::vector<std::size_t>& members) {
    std::vector<Launch> group;
    group.reserve(members.size());
    for (const std::size_t i : members) group.push_back(launches[i]);
    const std::vector<double> medians = timeInTurn(group, kRounds, kTurnSeconds);
    for (std::size_t i = 0; i < members.size(); ++i) timings[members[i]].seconds = medians[i];
  };
  const auto baseline = [&] { return vendors.empty() ? 0 : timings[vendors.front()].seconds; };
  // The best comes last, so the baselines keep the times that they had beside it.
  std::vector<std::size_t> tuned = byRole[Role::kTuned];
  std::ranges::reverse(tuned);
  for (const std::size_t i : tuned) {
    std::vector<std::size_t> members = vendors;
    members.insert(members.begin(), i);
    time(members);
    timings[i].baselineSeconds = baseline();
  }
  if (tuned.empty()) time(vendors);
  time(byRole[Role::kPlain]);
  for (Timing& timing : timings) {
    if (timing.baselineSeconds == 0) timing.baselineSeconds = baseline();
  }
  return timings;
}

// Returns whether every result was right.
bool measure(const Case& which, const std::vector<const Variant*>& chosen, bool once) {
  const cuda::Stream stream;
  const auto problem =
      makeProblem(which.workload, which.shape, Inputs::kRandom, std::random_device{}());
  std::vector<Launch> launches;
  launches.reserve(chosen.size());
  for (const Variant* variant : chosen) launches.push_back(problem->prepare(*variant));
  if (once) {
    for (const Launch& launch : launches) launch(stream);
    for (const Variant* variant : chosen) fmt::print("{}\n", rowOf(which, *variant).dump());
    stream.synchronize();
    return true;
  }
  const std::vector<Timing> timings = timeInGroups(chosen, launches);
  bool right = true;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const Check check = chosen[i]->checked ? problem->check(launches[i], stream) : Check{};
    nlohmann::json row = rowOf(which, *chosen[i]);
    row["seconds"] = timings[i].seconds;
    row["baseline_seconds"] = timings[i].baselineSeconds;
    row["wrong_elements"] = check.wrongElements;
    row["worst_share_of_tolerance"] = check.worstShareOfTolerance;
    fmt::print("{}\n", row.dump());
    right = right && check.wrongElements == 0;
  }
  return right;
}

}  // namespace
}  // namespace bbp::gemm

int main(int argc, char** argv) try {
  using namespace bbp::gemm;
  std::vector<std::string> arguments(argv + 1, argv + argc);
  const bool once = std::erase(arguments, "--once") > 0;
  const std::regex pattern(arguments.empty() ? "" : arguments.front());
  bool right = true;
  for (const Case& which : kCases) {
    const std::vector<const Variant*> chosen = chooseVariants(which, pattern);
    if (!chosen.empty()) right = measure(which, chosen, once) && right;
  }
  return right ? 0 : 3;
} catch (const std::exception& error) {
  fmt::print(stderr, "bbppi_kernels: {}\n", error.what());
  return 1;
}
