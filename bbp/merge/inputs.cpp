#include "bbp/merge/inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <string_view>

#include "bbp/checkpoint/diagnosis.h"
#include "bbp/checkpoint/files.h"
#include "bbp/checkpoint/framing.h"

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

// A run that has not saved yet has only a lock or a temporary file.
bool holdsNoState(const std::string& path) {
  return path.ends_with(kTemporaryEnding) || path.ends_with(kLockEnding);
}

// The files to load, and whether each was only found in a folder. A previous file stands for its
// checkpoint if it is in a folder, or is named along with that checkpoint, as by `parts/*`.
std::map<std::string, bool> filesIn(std::span<const std::string> paths) {
  std::map<std::string, bool> files;
  for (const std::string& path : paths) {
    std::error_code ignored;
    if (!fs::is_directory(path, ignored)) {
      if (paths.size() == 1 || !holdsNoState(path)) files[path] = false;
      continue;
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
      if (!holdsNoState(entry.path())) files.try_emplace(checkpointOf(entry.path()), true);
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

void addRun(Collection& all, const RunState& state, const std::string& path) {
  if (all.files.empty()) {
    all.position = state.position;
    all.method = state.method;
    all.formula = state.formula;
    all.hash = state.hash;
    all.drawnPrime = state.drawnPrime;
  }
  all.files.push_back({path, state.count, state.part, state.range, state.first.has_value(),
                       state.second.has_value(), state.auditingAll});
  const std::string& earliest = all.files.front().path;
  requireSame("result", earliest, nameOfResult(all.hash), path, nameOfResult(state.hash));
  if (all.hash) requireSame("length", earliest, all.position - 1, path, state.position - 1);
  requireSame("drawn prime", earliest, all.drawnPrime, path, state.drawnPrime);
  requireSame("position", earliest, all.position, path, state.position);
  requireSame("method", earliest, name(all.method), path, name(state.method));
  requireSame("formula", earliest, name(all.formula), path, name(state.formula));
  all.count = std::min(all.count, state.count);
  all.seconds += state.seconds;
}

// Records that adjoin become one piece, except at the boundaries in `cuts`, which is sorted.
void addPieces(std::vector<Piece>& pieces, const StoredSum& sum, std::size_t file,
               std::span<const std::uint64_t> cuts) {
  for (const Record& record : sum.records) {
    const std::uint64_t low = record.range.low;
    if (pieces.empty() || pieces.back().file != file || pieces.back().range.high != low ||
        std::ranges::binary_search(cuts, low)) {
      pieces.push_back({record.range, record.share, file});
    } else {
      pieces.back().range.high = record.range.high;
      pieces.back().share += record.share;
    }
  }
}

// `sum` is from the last of `files`.
void addSum(const std::vector<CollectedFile>& files, std::optional<CollectedSum>& all,
            const StoredSum& sum) {
  if (!all) all = CollectedSum{sum.spec, {}, {}};
  const auto isOdd = [&](const Record& record) {
    return !Diagnosis(sum.spec, {}).suspicionOf(record, true).plausible;
  };
  all->coverages.push_back({sum.range, files.size() - 1, sum.finished(),
                            std::ranges::all_of(sum.records, &Record::audited),
                            std::ranges::any_of(sum.records, isOdd)});
  const std::string& earliest = files[all->coverages.front().file].path;
  const std::string& path = files.back().path;
  requireSame("position of a sum", earliest, all->spec.position, path, sum.spec.position);
  requireSame("width in bits, which --count sets,", earliest, all->spec.width, path,
              sum.spec.width);
  addPieces(all->pieces, sum, files.size() - 1, {});
}

void addDevices(Collection& all, const RunState& state) {
  std::vector<CollectedDevice*> listed;
  for (const StoredDevice& device : state.devices) {
    listed.push_back(
        &all.devices.try_emplace(keyOf(device), CollectedDevice{device}).first->second);
    listed.back()->device.strikes += device.strikes;
  }
  for (const std::optional<StoredSum>* sum : {&state.first, &state.second}) {
    if (!*sum) continue;
    for (const Record& record : (*sum)->records) {
      if (record.device == kSeveralDevices) continue;
      ++listed[record.device]->records;
      if (!record.audited) ++listed[record.device]->unauditedRecords;
    }
  }
}

void addFile(Collection& all, const std::string& path, bool foundInFolder) {
  try {
    const auto [state, fallback] = loadState(path);
    if (fallback) all.warnings.push_back(*fallback);
    addRun(all, state, path);
    if (state.first) addSum(all.files, all.first, *state.first);
    if (state.second) addSum(all.files, all.second, *state.second);
    addDevices(all, state);
  } catch (const BadFile& bad) {
    if (!foundInFolder || !isUnrelated(path, bad.flaw())) throw;
    all.skipped.push_back(path);
  }
}

// If another file's piece ends inside a piece, the two can be combined only if a record ends there
// too. So that file is read again and cut there. The parts of a job array never need this.
void cutWhereOthersEnd(const std::vector<CollectedFile>& files, CollectedSum& all, WhichSum which) {
  std::vector<std::uint64_t> ends;
  for (const Piece& piece : all.pieces) {
    ends.insert(ends.end(), {piece.range.low, piece.range.high});
  }
  std::ranges::sort(ends);
  std::vector<bool> isStraddling(files.size());
  for (const Piece& piece : all.pieces) {
    const std::uint64_t nextEnd = *std::ranges::upper_bound(ends, piece.range.low);
    if (nextEnd < piece.range.high) isStraddling[piece.file] = true;
  }
  std::erase_if(all.pieces, [&](const Piece& piece) { return isStraddling[piece.file]; });
  for (std::size_t file = 0; file < files.size(); ++file) {
    if (!isStraddling[file]) continue;
    addPieces(all.pieces, (reload(files[file], all.spec, which).*which).value(), file, ends);
  }
  // Of two copies of a range, the earlier is added and the later only compared.
  std::ranges::stable_partition(all.pieces,
                                [](const Piece& piece) { return piece.share.twin.has_value(); });
}

}  // namespace

Collection::DeviceKey keyOf(const StoredDevice& device) {
  return {device.host, device.rank, device.info.name, device.info.uuid};
}

void dropSecondSum(Collection& all) {
  all.second.reset();
  if (all.first) all.count = kMaxCount;
  for (CollectedFile& file : all.files) {
    if (file.hasFirst) all.count = std::min(all.count, file.count);
    file.auditingAll = file.auditingAll && file.hasFirst;
    file.hasSecond = false;
  }
}

RunState reload(const CollectedFile& file, const SumSpec& spec, WhichSum which) {
  RunState state = loadState(file.path).state;
  const std::optional<StoredSum>& sum = state.*which;
  if (!sum || sum->spec != spec)
    throw std::runtime_error(file.path + " was replaced while it was being read");
  return state;
}

Collection collect(std::span<const std::string> paths) {
  Collection all;
  for (const auto& [path, foundInFolder] : filesIn(paths)) addFile(all, path, foundInFolder);
  if (all.files.empty()) {
    throw std::runtime_error(fmt::format("there is no checkpoint in {}{}", paths.front(),
                                         paths.size() > 1 ? " or the other folders" : ""));
  }
  if (all.first) cutWhereOthersEnd(all.files, *all.first, &RunState::first);
  if (all.second) cutWhereOthersEnd(all.files, *all.second, &RunState::second);
  return all;
}

}  // namespace bbp
