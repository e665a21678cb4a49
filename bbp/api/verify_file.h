// bbppi::verify on any devices, so that tests can supply faulty ones.
#pragma once

#include <bbppi/bbppi.h>

#include <filesystem>

#include "bbp/devices/devices.h"

namespace bbp::api {

bbppi::Verdict verifyOn(const DeviceFactory& factory, const std::filesystem::path& file,
                        const bbppi::VerifyOptions& options);

}  // namespace bbp::api
