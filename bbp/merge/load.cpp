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

// Like an upload that rsync has not finished, or what macOS leaves beside each file.
bool isHidden(const fs::path& path) { return path.filename().native().starts_with('.'); }

// Whether a file that cannot be loaded is something else, such as a log, and not a damaged part.
bool isUnrelated(const std::string& path, Flaw flaw) {
  std::error_code ignored;
  if (path.ends_with(kDamagedEnding) || isHidden(path)) return true;
  if (fs::exists(followLinks(path) + kPreviousEnding, ignored)) return false;
  // Batch systems leave empty logs. If it was a part after all, its gap is reported.
  return flaw == Flaw::kForeign || (flaw == Flaw::kDamaged && fs::is_empty(path, ignored));
}

// Files can be of one run only if these are the same.
std::string kindOf(const RunState& state) {
  return fmt::format("{} {} {} {} {} {} {}", state.hash, state.drawnPrime, state.position,
                     name(state.method), name(state.formula),
                     state.first ? state.first->spec.width : 0,
                     state.second ? state.second->spec.width : 0);
}

class OtherRun : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class Value>
void requireSame(const char* what, const std::string& earlierPath, Value earlier,
                 const std::string& path, Value value) {
  if (earlier == value) return;
  throw OtherRun(
      fmt::format("{} and {} belong to different runs: the {} is {} in one and {} in the other",
                  path, earlierPath, what, value, earlier));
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
  using File = std::pair<std::string, bool>;  // as in filesIn()

  Loader(std::span<const File> files, BadFiles badFiles) {
    for (const auto& [path, foundInFolder] : files) {
      try {
        add(path);
      } catch (const BadFile& bad) {
        if (foundInFolder && isUnrelated(path, bad.flaw())) {
          if (!isHidden(path)) run_.skipped.push_back(path);
          continue;
        }
        if (badFiles == BadFiles::kRefuse) throw;
        run_.rejected.push_back({path, bad.what(), bad.flaw() == Flaw::kDamaged});
      } catch (const OtherRun& other) {
        if (badFiles == BadFiles::kRefuse) throw;
        run_.rejected.push_back({path, other.what()});
        metOtherRun_ = true;
      }
    }
  }

  [[nodiscard]] bool metOtherRun() const { return metOtherRun_; }

  // How many of the files are of the same kind as this one.
  [[nodiscard]] std::size_t filesLike(const File& file) const {
    const auto count = countOfFile_.find(file.first);
    return count == countOfFile_.end() ? 0 : *count->second;
  }

  StoredRun finish(std::span<const std::string> paths, Extent extent) {
    if (run_.files.empty()) {
      throw NoCheckpoint(run_.rejected.empty()
                             ? fmt::format("there is no checkpoint in {}{}", paths.front(),
                                           paths.size() > 1 ? " or the other folders" : "")
                             : run_.rejected.front().reason,
                         run_.rejected);
    }
    run_.sources.assign(paths.begin(), paths.end());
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
  void add(const std::string& path) {
    auto [state, fallback] = loadState(path);
    countOfFile_[path] = &++countOfKind_[kindOf(state)];
    if (!run_.files.empty()) requireSameRun(state, path);
    if (fallback) run_.warnings.push_back(*fallback);
    addHeader(state, path);
    if (state.first) addSum(std::move(*state.first), false);
    if (state.second) addSum(std::move(*state.second), true);
  }

  void requireSameRun(const RunState& state, const std::string& path) const {
    const std::string& earliest = run_.files.front().path;
    requireSame("result", earliest, nameOfResult(run_.hash), path, nameOfResult(state.hash));
    if (run_.hash) requireSame("length", earliest, run_.position - 1, path, state.position - 1);
    requireSame("drawn prime", earliest, run_.drawnPrime, path, state.drawnPrime);
    requireSame("position", earliest, run_.position, path, state.position);
    requireSame("method", earliest, name(run_.method), path, name(state.method));
    requireSame("formula", earliest, name(run_.formula), path, name(state.formula));
    for (const SumInFiles* sum : run_.sums()) {
      const std::optional<StoredSum>& stored = sum->second ? state.second : state.first;
      if (!stored) continue;
      const std::string& holder = run_.files[sum->coverages.front().file].path;
      requireSame("position of a sum", holder, sum->spec.position, path, stored->spec.position);
      requireSame("width in bits, which --count sets,", holder, sum->spec.width, path,
                  stored->spec.width);
    }
  }

  void addHeader(const RunState& state, const std::string& path) {
    if (run_.files.empty()) {
      static_cast<RunHeader&>(run_) = state;
      run_.devices.clear();
    } else {
      run_.secondPlanned = run_.secondPlanned || state.secondPlanned;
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
      inRun.saved = std::max(inRun.saved, device.saved);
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
    sum.coverages.push_back({stored.range, index, stored.finished(), stored.records.size()});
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
    if (run_.secondPlanned) begin(verifyingSpec(spec, run_.count), {}, true);
    if (run_.second) run_.second->range = wholeRange(run_.second->spec);
  }

  // If another file's piece ends inside a piece, the two can be combined only if a record ends
  // there too. So that piece is cut there, or else after the record that holds that end, which
  // leaves a gap of less than a record. The parts of one cut never need this.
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
    std::uint64_t lastLow = 0;
    run_.forEachRecord(sum, toCut, [&](const FileRecord& record) {
      const auto end = std::ranges::upper_bound(ends, std::exchange(lastLow, record.range.low));
      if (end != ends.end() && *end <= record.range.low) return sum.pieces.push_back(record);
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
  bool metOtherRun_ = false;
  std::map<std::string, std::size_t> countOfKind_;
  std::map<std::string, const std::size_t*> countOfFile_;  // that of its kind
  std::map<std::tuple<std::string, int, std::string, std::string>, DeviceId> ids_;
  std::set<std::tuple<std::size_t, DeviceId, bool>> unaudited_;  // file, device, and second sum
};

}  // namespace

std::vector<std::string> damagedAmong(const std::vector<RejectedFile>& files) {
  std::vector<std::string> paths;
  for (const RejectedFile& file : files) {
    if (!file.damaged) throw std::runtime_error(file.reason);
    paths.push_back(file.path);
  }
  return paths;
}

StoredRun loadStoredRun(std::span<const std::string> paths, Extent extent, BadFiles badFiles) {
  const std::map<std::string, bool> found = filesIn(paths);
  std::vector<Loader::File> files(found.begin(), found.end());
  Loader loader(files, badFiles);
  if (!loader.metOtherRun()) return loader.finish(paths, extent);
  // The first file decides which run it is.
  std::ranges::stable_sort(files, std::greater{},
                           [&](const Loader::File& file) { return loader.filesLike(file); });
  return Loader(files, badFiles).finish(paths, extent);
}

}  // namespace bbp
