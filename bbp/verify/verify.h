// Checks the digits of pi in files. It goes one way: read, plan, compute, and verdicts as data.
//
//     std::vector<Verdict> verdicts = readFiles(files, options, listener, stop);
//     ... open the devices ...
//     checkFiles(verdicts, options, devices, listener, stop);
#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "bbp/verify/options.h"
#include "bbp/verify/verdict.h"

namespace bbp::verify {

// One unfinished verdict for each file, in their order, with its plan. It needs no device. A file
// that is refused has Verdict::error, and does not hold up the others.
std::vector<Verdict> readFiles(const std::vector<std::string>& files, const Options& options,
                               const Listener& listener = {}, const std::stop_token& stop = {});

// Checks the files that were not refused. A failure becomes Verdict::error, and the findings so far
// are kept. False if `stop` or the time limit came first. It throws only what `listener` throws.
bool checkFiles(std::vector<Verdict>& verdicts, const Options& options, const Devices& devices,
                const Listener& listener = {}, const std::stop_token& stop = {});

}  // namespace bbp::verify
