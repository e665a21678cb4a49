#include "bbp/verify/stored_runs.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "bbp/checkpoint/files.h"
#include "bbp/run/run_series.h"

namespace bbp::verify {
namespace {

struct StoredHash {
  std::string path;
  RunState state;
};

std::optional<RunState> storedHashIn(const std::string& path) {
  std::error_code ignored;
  if (is_other(std::filesystem::status(path, ignored))) return std::nullopt;
  try {
    RunState state = loadState(path).state;
    return state.hash ? std::optional(std::move(state)) : std::nullopt;
  } catch (const std::runtime_error&) {
    return std::nullopt;  // if a run needs this file, it will say what is wrong with it
  }
}

// In the checkpoint itself, and in those that requestInSeries() names after it.
std::vector<StoredHash> storedHashes(const Request& common) {
  if (!common.checkpoint) return {};
  const std::filesystem::path given = std::filesystem::path(".") / *common.checkpoint;
  const std::string stem = given.filename().string() + ".";
  std::set<std::string> paths = {*common.checkpoint};
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(given.parent_path(), ignored)) {
    std::string name = entry.path().filename();
    if (name.ends_with(kPreviousEnding)) name.resize(name.rfind(kPreviousEnding));
    const bool isSideFile = name.ends_with(kLockEnding) || name.ends_with(kTemporaryEnding);
    if (!name.starts_with(stem) || isSideFile) continue;
    const std::size_t afterRun = name.find_first_not_of("0123456789+", stem.size());
    if (afterRun != std::string::npos && name.substr(afterRun).starts_with(".hash")) {
      paths.insert(*common.checkpoint + name.substr(stem.size() - 1));
    }
  }
  std::vector<StoredHash> hashes;
  for (const std::string& path : paths) {
    if (std::optional<RunState> state = storedHashIn(path)) hashes.push_back({path, *state});
  }
  return hashes;
}

bool sharesAnEnd(const RunState& stored, const Request& request) {
  const auto end = [](const auto& run) {
    return run.position + static_cast<std::uint64_t>(run.count);
  };
  return stored.position == request.position || end(stored) == end(request);
}

}  // namespace

std::uint64_t primeFor(const Request& common) {
  std::vector<StoredHash> hashes = storedHashes(common);
  std::erase_if(hashes, [](const StoredHash& hash) { return hash.state.drawnPrime == 0; });
  if (hashes.empty()) return drawPrime();
  const auto work = [](const StoredHash& hash) { return hash.state.seconds; };
  return std::ranges::max_element(hashes, {}, work)->state.drawnPrime;
}

void avoidOtherPrime(Request& request) {
  if (request.drawnPrime == 0 || !request.checkpoint) return;
  const std::optional<RunState> stored = storedHashIn(*request.checkpoint);
  if (stored && stored->drawnPrime != request.drawnPrime) {
    *request.checkpoint += fmt::format(".{}", request.drawnPrime);
  }
}

void keepStoredRuns(Plan& plan, const Request& common) {
  if (!plan.modulus) return;
  std::vector<PlannedRun> begun;
  for (const auto& [path, state] : storedHashes(common)) {
    const auto drawn = std::ranges::find_if(plan.runs, [&stored = state](const PlannedRun& run) {
      return run.request.hash && sharesAnEnd(stored, run.request);
    });
    if (state.drawnPrime != 0 || drawn == plan.runs.end()) continue;
    Request& request = drawn->request;
    if (request.checkpoint == common.checkpoint && path == common.checkpoint) {
      const auto count = static_cast<std::uint64_t>(request.count);
      request.checkpoint = requestInSeries(common, request.position, count, true).checkpoint;
    }
    if (state.finished()) continue;
    PlannedRun& kept = begun.emplace_back(PlannedRun{request, {}});
    kept.request.position = state.position;
    kept.request.count = state.count;
    kept.request.formula = state.formula;
    kept.request.drawnPrime = 0;
    kept.request.checkpoint = path;
    const auto isCovered = [&kept](const Row& row) {
      return row.position == kept.request.position &&
             std::cmp_equal(row.digits.size(), kept.request.count);
    };
    if (!plan.rows.empty() && isCovered(plan.rows.front())) kept.rows.swap(drawn->rows);
  }
  for (PlannedRun& run : plan.runs) {
    if (run.request.checkpoint != common.checkpoint) avoidOtherPrime(run.request);
  }
  plan.runs.insert(plan.runs.begin(), begun.begin(), begun.end());
}

}  // namespace bbp::verify
