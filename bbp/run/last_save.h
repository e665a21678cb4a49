// Keeping the work of a run that has ended, when its file cannot be written, as on a full disk.
#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "bbp/checkpoint/state.h"
#include "bbp/util/time.h"

namespace bbp {

// Calls `save` until it no longer throws, `limit` has passed, or `stop` comes. Returns the last
// failure, unless it succeeded.
std::optional<std::string> keepTrying(const std::function<void()>& save, Seconds limit,
                                      const std::stop_token& stop,
                                      const std::function<void(const std::string&)>& warn);

// A message that ends with `state` as a checkpoint of a few lines: records that adjoin become one.
std::string describeUnsaved(const std::string& failure, RunState state);

}  // namespace bbp
