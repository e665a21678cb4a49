// The file of `merge --output`, which replaces only what it contains.
#pragma once

#include <optional>
#include <string>

#include "app/cli/output.h"
#include "bbp/checkpoint/files.h"
#include "bbp/merge/stored_run.h"

namespace bbp::app {

// Failures are std::runtime_error, and leave every file as it was.
class MergeOutput {
 public:
  // Throws if a run holds the file, or it is no checkpoint. It keeps runs out while it lasts.
  explicit MergeOutput(const std::string& path);

  // Throws UsageError if it is one of the files of `run`.
  void refuseInputs(const StoredRun& run) const;

  // Throws if the file, or its previous one, holds work that `run` lacks. `run` is finished.
  void prepare(const StoredRun& run);

  void write() const { file_.value().write(text_); }

 private:
  std::string path_;  // behind any links
  std::optional<FileLock> lock_;
  std::optional<OutputFile> file_;
  std::string text_;
};

}  // namespace bbp::app
