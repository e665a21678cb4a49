// The options that settle the layout of a file of digits or a table.
#pragma once

#include "app/cli/arguments.h"
#include "bbp/verify/formats/read_options.h"

namespace bbp::app {

inline constexpr Option kColumnsOption{
    "columns", "P,D", "a table's columns of position and digits, like 2,4; or 1,2-5 for groups"};
inline constexpr Option kFromOption{"from", "POS",
                                    "the position of the first digit, if the file states none"};

// From those two and --count.
formats::ReadOptions readReadOptions(const Arguments& arguments);

}  // namespace bbp::app
