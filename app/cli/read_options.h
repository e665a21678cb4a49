// The options that say what `verify` and `estimate` are to check of a file.
#pragma once

#include "app/cli/arguments.h"
#include "bbp/verify/options.h"

namespace bbp::app {

inline constexpr Option kUpToOption{"up-to", "POS", "skip the rows and digits past this position"};
inline constexpr Option kColumnsOption{
    "columns", "P,D", "a table's columns of position and digits, like 2,4; or 1,2-5 for groups"};
inline constexpr Option kFromOption{"from", "POS",
                                    "the position of the first digit, if the file states none"};

// From those three and --count.
verify::Options readVerifyOptions(const Arguments& arguments, const Request& common,
                                  const DeviceRequest& devices);

}  // namespace bbp::app
