// Reads the files of a StoredRun.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <stdexcept>
#include <string_view>
#include <tuple>
#include <utility>

#include "bbp/checkpoint/files.h"
#include "bbp/checkpoint/framing.h"
#include "bbp/merge/stored_run.h"

namespace bbp {
namespace {

namespace fs = std::filesystem;

// The checkpoint that a side file belongs to, or else `path` itself.
std::string checkpointOf(const std::string& path) {
  for (const std::string_view ending : {kPreviousEnding, kTemporaryEnding, kLockEnding}) {
    if (path.ends_with(ending)) return path.substr(0, path.size() - ending.size());
  }
  return path;
}

// The files to load, and whether each was only found in a folder. A previous file stands for its
// checkpoint if it is in a folder, or is named along with that checkpoint, as by `parts/*`.
std::map<std::string, bool> filesIn(std::span<const std::string> paths) {
  std::map<std::string, bool> files;
  for (const std::string& path : paths) {
    std::error_code ignored;
    if (!fs::is_directory(path, ignored)) {
      if (paths.size() == 1 || !isTransient(path)) files[path] = false;
      continue;
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
      if (!isTransient(entry.path())) files.try_emplace(checkpointOf(entry.path()), true);
    }
  }
  std::erase_if(files, [&](const auto& file) {
    const std::string checkpoint = checkpointOf(file.first);
    return checkpoint != file.first && files.contains(checkpoint);
  });
  return files;
}

// Whether a file that cannot be loaded is something else, such as a log, and not a damaged part.
bool isUnrelated(const std::string& path, Flaw flaw) {
  std::error_code ignored;
  if (fs::exists(followLinks(path) + kPreviousEnding, ignored)) return false;
  // Batch systems leave empty logs. If it was a part after all, its gap is reported.
  return flaw == Flaw::kForeign || (flaw == Flaw::kDamaged && fs::is_empty(path, ignored));
}

template <class Value>
void requireSame(const char* what, const std::string& earlierPath, Value earlier,
                 const std::string& path, Value value) {
  if (earlier == value) return;
  throw std::runtime_error(
      fmt::format("{} and {} belong to different runs: the {} is {} in one "
                  "and {} in the other",
                  earlierPath, path, what, earlier, value));
}

// Joins `record` to the last piece if it continues that.
void addToPieces(std::vector<FileRecord>& pieces, const FileRecord& record) {
  if (pieces.empty() || pieces.back().file != record.file ||
      pieces.back().range.high != record.range.low) {
    return pieces.push_back(record);
  }
  pieces.back().join(record);
}

class Loader {
 public:
  void add(const std::string& path, bool foundInFolder) {
    try {
      auto [state, fallback] = loadState(path);
      if (fallback) run_.warnings.push_back(*fallback);
      addHeader(state, path);
      if (state.first) addSum(std::move(*state.first), false);
      if (state.second) addSum(std::move(*state.second), true);
    } catch (const BadFile& bad) {
      if (!foundInFolder || !isUnrelated(path, bad.flaw())) throw;
      run_.skipped.push_back(path);
    }
  }

  [[nodiscard]] bool hasFiles() const { return !run_.files.empty(); }

  StoredRun finish(Extent extent) {
    if (extent == Extent::kWholeRun) widenToWholeRun();
    if (run_.first) resolveOverlaps(*run_.first);
    if (run_.second) resolveOverlaps(*run_.second);
    if (run_.files.size() > 1) {
      orderStarts();
      oweAuditsAcrossFiles();
    }
    return std::move(run_);
  }

 private:
  void addHeader(const RunState& state, const std::string& path) {
    if (!hasFiles()) {
      static_cast<RunHeader&>(run_) = state;
      run_.devices.clear();
    } else {
      const std::string& earliest = run_.files.front().path;
      requireSame("result", earliest, nameOfResult(run_.hash), path, nameOfResult(state.hash));
      if (run_.hash) requireSame("length", earliest, run_.position - 1, path, state.position - 1);
      requireSame("drawn prime", earliest, run_.drawnPrime, path, state.drawnPrime);
      requireSame("position", earliest, run_.position, path, state.position);
      requireSame("method", earliest, name(run_.method), path, name(state.method));
      requireSame("formula", earliest, name(run_.formula), path, name(state.formula));
      run_.count = std::min(run_.count, state.count);
      run_.seconds += state.seconds;
      run_.starts.insert(run_.starts.end(), state.starts.begin(), state.starts.end());
    }
    run_.files.push_back({path, state.count, state.part, state.range, idsOf(state.devices),
                          state.first.has_value(), state.second.has_value(), state.auditingAll,
                          state.auditOwed()});
  }

  std::vector<DeviceId> idsOf(const std::vector<StoredDevice>& devices) {
    std::vector<DeviceId> ids;
    for (const StoredDevice& device : devices) {
      const auto [known, isNew] =
          ids_.try_emplace({device.host, device.rank, device.info.name, device.info.uuid},
                           static_cast<DeviceId>(ids_.size()));
      if (isNew) run_.devices.push_back(device);
      StoredDevice& inRun = run_.devices[ids.emplace_back(known->second)];
      inRun.strikes = std::max(inRun.strikes, device.strikes);  // one file may copy another
      inRun.evadedTwin = inRun.evadedTwin || device.evadedTwin;
    }
    run_.recordsOfDevice.resize(ids_.size());
    return ids;
  }

  SumInFiles& begin(const SumSpec& spec, Range range, bool second) {
    std::optional<SumInFiles>& sum = second ? run_.second : run_.first;
    if (!sum) sum = SumInFiles{{}, spec, range, second, {}, {}};
    return *sum;
  }

  // `stored` is from the last file.
  void addSum(StoredSum stored, bool second) {
    SumInFiles& sum = begin(stored.spec, stored.range, second);
    const std::size_t index = run_.files.size() - 1;
    const StoredFile& file = run_.files[index];
    sum.coverages.push_back({stored.range, index, stored.finished()});
    const std::string& earliest = run_.files[sum.coverages.front().file].path;
    requireSame("position of a sum", earliest, sum.spec.position, file.path, stored.spec.position);
    requireSame("width in bits, which --count sets,", earliest, sum.spec.width, file.path,
                stored.spec.width);
    sum.records += stored.records.size();
    for (Record& record : stored.records) {
      record.device = file.inRun(record.device);
      if (record.device != kSeveralDevices) ++run_.recordsOfDevice[record.device];
      if (!record.audited) unaudited_.emplace(index, record.device, second);
      addToPieces(sum.pieces, {std::move(record), index, second});
    }
  }

  void widenToWholeRun() {
    run_.part.reset();
    run_.range.reset();
    SumSpec spec{run_.position, run_.method, run_.formula};
    spec.hash = run_.hash;
    spec.drawnPrime = run_.drawnPrime;
    spec.width = widthFor(spec, run_.count);
    SumInFiles& first = begin(spec, {}, false);
    first.range = wholeRange(first.spec);
    if (run_.second) run_.second->range = wholeRange(run_.second->spec);
  }

  // If another file's piece ends inside a piece, the two can be combined only if a record ends
  // there too. So that piece is cut there. The parts of a job array never need this.
  void resolveOverlaps(SumInFiles& sum) {
    std::vector<std::uint64_t> ends;
    for (const Record& piece : sum.pieces) {
      ends.insert(ends.end(), {piece.range.low, piece.range.high});
    }
    std::ranges::sort(ends);
    const auto tail = std::ranges::stable_partition(sum.pieces, [&](const Record& piece) {
      return *std::ranges::upper_bound(ends, piece.range.low) == piece.range.high;
    });
    const std::vector<FileRecord> toCut(tail.begin(), tail.end());
    sum.pieces.erase(tail.begin(), tail.end());
    run_.forEachRecord(sum, toCut, [&](const FileRecord& record) {
      if (std::ranges::binary_search(ends, record.range.low)) return sum.pieces.push_back(record);
      addToPieces(sum.pieces, record);
    });
    std::ranges::sort(sum.pieces, {}, [](const FileRecord& piece) {
      return std::pair(piece.file, piece.range.low);
    });
    static_cast<Assembly&>(sum) = assemble(sum.spec, sum.range, sum.pieces);
    if (sum.gaps.empty() && !sum.looseFiles.empty()) {
      run_.warnings.push_back(
          "not needed, and cut where no other file is, so not compared in full: " +
          run_.namesOf(sum.looseFiles));
    }
  }

  // A recheck mends only its own file, but a device that erred may have worked for others. A GPU
  // is known by its UUID, whatever rank drove it.
  void oweAuditsAcrossFiles() {
    std::map<std::string, StoredDevice> wrongGpus;
    for (const StoredDevice& device : run_.devices) {
      if (!device.computedWrongly() || device.info.uuid.empty()) continue;
      wrongGpus.try_emplace(device.info.uuid, device).first->second.evadedTwin |= device.evadedTwin;
    }
    for (const SumInFiles* sum : run_.sums()) {
      const bool covered = std::ranges::all_of(
          sum->cover, [&](const Record& piece) { return piece.share.isCoveredByTwin(sum->spec); });
      const auto isDistrusted = [&](DeviceId id) {
        const auto gpu = wrongGpus.find(run_.devices[id].info.uuid);
        const StoredDevice& device = gpu == wrongGpus.end() ? run_.devices[id] : gpu->second;
        return device.evadedTwin || (!covered && device.computedWrongly());
      };
      for (const auto& [index, device, second] : unaudited_) {
        StoredFile& file = run_.files[index];
        if (second != sum->second || file.auditOwed) continue;
        file.auditOwed = file.auditingAll = device == kSeveralDevices
                                                ? std::ranges::any_of(file.devices, isDistrusted)
                                                : isDistrusted(device);
      }
    }
  }

  // Keeps the latest, if there are too many.
  void orderStarts() {
    std::vector<Start>& starts = run_.starts;
    std::ranges::sort(starts, {},
                      [](const Start& start) { return std::tie(start.date, start.version); });
    starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
    if (starts.size() > kMostStarts) starts.erase(starts.begin(), starts.end() - kMostStarts);
  }

  StoredRun run_;
  std::map<std::tuple<std::string, int, std::string, std::string>, DeviceId> ids_;
  std::set<std::tuple<std::size_t, DeviceId, bool>> unaudited_;  // file, device, and second sum
};

}  // namespace

StoredRun loadStoredRun(std::span<const std::string> paths, Extent extent) {
  Loader loader;
  for (const auto& [path, foundInFolder] : filesIn(paths)) loader.add(path, foundInFolder);
  if (!loader.hasFiles()) {
    throw std::runtime_error(fmt::format("there is no checkpoint in {}{}", paths.front(),
                                         paths.size() > 1 ? " or the other folders" : ""));
  }
  return loader.finish(extent);
}

}  // namespace bbp
