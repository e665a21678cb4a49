// The commands that a merge advises, ready to paste into a shell.
#pragma once

#include <string>
#include <string_view>

#include "bbp/merge/stored_run.h"

namespace bbp::app {

std::string shellQuoted(std::string_view word);

// The paths that were named, each after a space. A long list gives way to its folders.
std::string sourcesOf(const StoredRun& run);

// "bbppi" and the options that name the run.
std::string runOptions(const StoredRun& run, int count);

// `options` is empty, or begins with a space.
std::string resumeCommand(const StoredRun& run, const StoredFile& file, std::string_view options);

}  // namespace bbp::app
