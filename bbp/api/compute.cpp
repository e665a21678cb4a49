#include "bbp/api/compute.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <stdexcept>
#include <utility>

#include "bbp/api/floating_point.h"
#include "bbp/devices/placement.h"
#include "bbp/run/request.h"
#include "bbp/run/run.h"
#include "bbp/run/windows.h"

namespace bbp::api {
namespace {

void requireSoundDigits(const Result& result) {
  if (const auto failure = result.failedCheck()) throw bbppi::CheckFailed(*failure);
  if (result.unsaved) throw std::runtime_error(*result.unsaved);
  if (result.stopped) throw bbppi::Cancelled("the run was cancelled");
}

void require(bool condition, const char* complaint) {
  if (!condition) throw std::invalid_argument(complaint);
}

std::optional<Method> translate(bbppi::Method method) {
  switch (method) {
    case bbppi::Method::kAuto:
      return std::nullopt;
    case bbppi::Method::kPrime:
      return Method::kPrime;
    case bbppi::Method::kTerm:
      return Method::kTerm;
  }
  throw std::invalid_argument("there is no such method");
}

std::optional<Formula> translate(bbppi::Formula formula) {
  switch (formula) {
    case bbppi::Formula::kAuto:
      return std::nullopt;
    case bbppi::Formula::kHutton:
      return Formula::kHutton;
    case bbppi::Formula::kBellard:
      return Formula::kBellard;
  }
  throw std::invalid_argument("there is no such formula");
}

Arithmetic translate(bbppi::Arithmetic arithmetic) {
  switch (arithmetic) {
    case bbppi::Arithmetic::kAuto:
      return Arithmetic::kAuto;
    case bbppi::Arithmetic::kFp64:
      return Arithmetic::kFp64;
    case bbppi::Arithmetic::kMontgomery:
      return Arithmetic::kMontgomery;
  }
  throw std::invalid_argument("there is no such arithmetic");
}

bbppi::Method toPublic(Method method) {
  switch (method) {
    case Method::kPrime:
      return bbppi::Method::kPrime;
    case Method::kTerm:
      return bbppi::Method::kTerm;
  }
  throw std::logic_error("there is no such method");
}

bbppi::Formula toPublic(Formula formula) {
  switch (formula) {
    case Formula::kHutton:
      return bbppi::Formula::kHutton;
    case Formula::kBellard:
      return bbppi::Formula::kBellard;
  }
  throw std::logic_error("there is no such formula");
}

BackendChoice translate(bbppi::Backend backend) {
  switch (backend) {
    case bbppi::Backend::kAuto:
      return BackendChoice::kAuto;
    case bbppi::Backend::kGpu:
      return BackendChoice::kGpu;
    case bbppi::Backend::kCpu:
      return BackendChoice::kCpu;
  }
  throw std::invalid_argument("there is no such back end");
}

bbppi::Result runOn(const DeviceFactory& factory, const Request& request,
                    const bbppi::Options& options) {
  const Observer observer = observerFor(options);
  auto backends = openLocalDevices(factory, devicesFor(options), /*launched=*/false, observer);
  const Result result = runLocally(request, std::move(backends), observer);
  requireSoundDigits(result);
  return {.digits = result.digits.value(),
          .verified = result.verified.has_value(),
          .method = toPublic(result.spec.method),
          .formula = toPublic(result.spec.formula),
          .seconds = result.computeSeconds,
          .selfCheck = result.selfCheck,
          .hash = result.hash};
}

std::vector<bbppi::Result> windowsOn(const DeviceFactory& factory, Windows windows,
                                     const bbppi::Options& options) {
  require(options.count.value_or(1) >= 1, "a count must be between 1 and 1e8");
  windows.count = static_cast<std::uint64_t>(options.count.value_or(0));
  bbppi::Options withoutCount = options;
  withoutCount.count.reset();
  const WindowsRequest request{requestFor(1, withoutCount), std::move(windows)};
  checkWindows(request);
  const DeviceRequest devices = devicesFor(options);
  std::vector<bbppi::Result> results(request.windows.positions.size());
  if (results.empty()) return results;

  const Observer observer = observerFor(options);
  auto backends = openLocalDevices(factory, devices, /*launched=*/false, observer);
  std::vector<WorkerReport> workers = localWorkers(backends);
  LocalTransport transport(std::move(backends));
  const WindowsResult series = computeWindows(
      request, transport, workers, observer,
      [&](const WindowsHeader& header, std::uint64_t offset, std::string_view digits) {
        results[offset / header.windows.count].digits += digits;
      });
  if (series.error) std::rethrow_exception(series.error);
  if (series.failedCheck)
    throw bbppi::CheckFailed(*series.failedCheck + "; " + series.describeGood());
  if (series.stopped) throw bbppi::Cancelled("the run was cancelled; " + series.describeGood());
  for (bbppi::Result& result : results) {
    result.verified = series.header.verify;
    result.method = toPublic(series.header.method);
    result.formula = toPublic(series.header.formula);
    result.seconds = series.seconds;
    if (series.header.method == Method::kPrime) result.selfCheck = true;
  }
  return results;
}

}  // namespace

bbppi::Result computeOn(const DeviceFactory& factory, std::uint64_t position,
                        const bbppi::Options& options) {
  const DefaultFloatingPoint floatingPoint;
  if (options.count > kMaxCount || isWindowLog(options.checkpoint)) {
    return std::move(windowsOn(factory, {{position}}, options).front());
  }
  return runOn(factory, requestFor(position, options), options);
}

std::vector<bbppi::Result> computeEachOn(const DeviceFactory& factory,
                                         const std::vector<std::uint64_t>& positions,
                                         const bbppi::Options& options) {
  const DefaultFloatingPoint floatingPoint;
  return windowsOn(factory, {.positions = positions, .listed = true}, options);
}

bbppi::Result computeHashOn(const DeviceFactory& factory, std::uint64_t upTo,
                            const bbppi::Options& options) {
  const DefaultFloatingPoint floatingPoint;
  require(upTo >= 1 && upTo <= kMostHashedDigits, "a hash covers from 1 to 8e17 digits");
  Request request = requestFor(upTo + 1, options);
  request.hash = true;
  checkRequest(request);
  return runOn(factory, request, options);
}

Request requestFor(std::uint64_t position, const bbppi::Options& options) {
  require(options.checkpointSeconds > 0, "checkpointSeconds must be positive");
  require(options.count.value_or(1) >= 1, "a count must be at least 1");
  require(options.count.value_or(1) <= kMaxCount, "a hash comes with at most 1000 digits");
  Request request;
  request.position = position;
  request.count = options.count.value_or(request.count);
  request.countGiven = options.count.has_value();
  request.method = translate(options.method);
  request.formula = translate(options.formula);
  request.arithmetic = translate(options.arithmetic);
  request.verify = options.verify;
  if (!options.checkpoint.empty()) request.checkpoint = options.checkpoint.string();
  request.checkpointSeconds = options.checkpointSeconds;
  request.stop = options.stop;
  checkRequest(request);
  return request;
}

DeviceRequest devicesFor(const bbppi::Options& options) {
  require(options.threads.value_or(1) >= 1, "threads must be at least 1");
  DeviceRequest devices{translate(options.backend), std::nullopt, options.threads};
  if (options.gpus.empty()) return devices;
  require(options.backend != bbppi::Backend::kCpu, "gpus cannot be used with the CPU back end");
  require(std::ranges::min(options.gpus) >= 0, "gpus are counted from 0");
  devices.gpus = options.gpus;
  return devices;
}

Observer observerFor(const bbppi::Options& options) {
  Observer observer;
  if (options.onWarning) observer.warning = std::cref(options.onWarning);
  if (options.onProgress) {
    observer.progress = [&options](const Progress& progress) {
      options.onProgress({progress.fractionDone, progress.secondsSpent, progress.secondsLeft});
    };
  }
  return observer;
}

}  // namespace bbp::api
