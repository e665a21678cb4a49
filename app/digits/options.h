// The options of a run, and the rules between them.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/cli/arguments.h"
#include "bbp/devices/placement.h"
#include "bbp/run/request.h"
#include "bbp/run/windows.h"

namespace bbp::app {

struct RunOptions {
  Request request;
  DeviceRequest devices;
  std::optional<std::string> expected;  // request.count upper-case digits
  bool json = false;
  bool quiet = false;
  std::optional<std::string> calibration = {};
};

std::span<const Option> optionsOfRun();

// Only the named ones, for another command.
std::vector<Option> optionsOfRun(std::initializer_list<std::string_view> names);

// Throws UsageError for whatever can be refused without starting MPI or a device.
RunOptions readRunOptions(const Arguments& arguments);

// The same without --digit. `hash` is as in Request.
RunOptions readRunOptionsAt(std::uint64_t position, const Arguments& arguments, bool hash = false);

// For a series of runs: all but the position and the count, which readWindows() adds.
RunOptions readOptionsOfSeries(const Arguments& arguments);
WindowsRequest readWindows(const Arguments& arguments, const RunOptions& options);

// As checkWindows(), but it throws UsageError.
void checkUsable(const WindowsRequest& request);

// For --checkpoint with no position: the file says which run to resume. Only rank 0 reads it, so
// only there is the request complete.
RunOptions readResumingOptions(const Arguments& arguments, bool hash = false);

}  // namespace bbp::app
