#include "app/merge/output.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <stdexcept>

#include "app/cli/arguments.h"
#include "bbp/checkpoint/format.h"
#include "bbp/merge/joined_run.h"

namespace bbp::app {

MergeOutput::MergeOutput(const std::string& path) : path_(followLinks(path)) {
  // Before anything is written beside it, which would disturb the save of a live run.
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(path, ignored);
  if (!exists(status) || is_regular_file(status)) {
    lock_.emplace(path_);
    refuseForeignFile(path_ + kPreviousEnding, kCheckpointKind);
  }
  file_.emplace(path, kCheckpointKind);
}

void MergeOutput::refuseInputs(const StoredRun& run) const {
  std::error_code ignored;
  const auto isOutput = [&](const StoredFile& file) {
    return std::filesystem::equivalent(file.path, path_, ignored);
  };
  if (std::filesystem::exists(path_, ignored) && std::ranges::any_of(run.files, isOutput)) {
    throw UsageError(
        fmt::format("--output would replace {}, which is one of the files to merge", path_));
  }
}

void MergeOutput::prepare(const StoredRun& run) {
  const RunState state = joinedRun(run);
  // The previous file may be all that is left of a run, which the output would hide.
  for (const std::string& path : {path_, path_ + kPreviousEnding}) {
    std::error_code missing;
    if (std::filesystem::file_size(path, missing) == 0 || missing) continue;
    if (containsWork(state, readState(path))) continue;
    throw std::runtime_error(fmt::format(
        "{} holds work that this merge lacks: remove it, or choose another --output", path));
  }
  const auto isOfSeveral = [](const Record& record) { return record.device == kSeveralDevices; };
  std::ptrdiff_t ofSeveral = std::ranges::count_if(state.first.value().records, isOfSeveral);
  if (state.second) ofSeveral += std::ranges::count_if(state.second->records, isOfSeveral);
  if (ofSeveral > 0) {
    writeMessage(std::cerr, fmt::format("warning: the output names no device for {} of its ranges, "
                                        "which join the work of several",
                                        ofSeveral));
  }
  text_ = formatState(state);
}

}  // namespace bbp::app
