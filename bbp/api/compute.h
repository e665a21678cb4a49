// bbppi::compute and its relatives on any devices, so that tests can supply faulty ones.
#pragma once

#include <bbppi/bbppi.h>

#include <cstdint>

#include "bbp/devices/devices.h"
#include "bbp/devices/placement.h"
#include "bbp/run/request.h"

namespace bbp::api {

bbppi::Result computeOn(const DeviceFactory& factory, std::uint64_t position,
                        const bbppi::Options& options);
std::vector<bbppi::Result> computeEachOn(const DeviceFactory& factory,
                                         const std::vector<std::uint64_t>& positions,
                                         const bbppi::Options& options);
bbppi::Result computeHashOn(const DeviceFactory& factory, std::uint64_t upTo,
                            const bbppi::Options& options);

// The public options as internal types. These two throw std::invalid_argument.
Request requestFor(std::uint64_t position, const bbppi::Options& options);
DeviceRequest devicesFor(const bbppi::Options& options);

// `options` must outlive it.
Observer observerFor(const bbppi::Options& options);

}  // namespace bbp::api
