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

namespace bbp::api {
namespace {

void requireSoundDigits(const Result& result) {
  if (result.disputed) {
    throw bbppi::CheckFailed(
        "an audit found a range with differing results, and could not tell which is right");
  }
  if (result.selfCheck == false) {
    throw bbppi::CheckFailed(
        "the sum differs from its twin or is impossible, although every range was computed again");
  }
  if (result.verified == false) {
    throw bbppi::CheckFailed("the two formulas disagree, so at least one run is wrong");
  }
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

}  // namespace

bbppi::Result computeOn(const DeviceFactory& factory, std::uint64_t position,
                        const bbppi::Options& options) {
  const DefaultFloatingPoint floatingPoint;
  return runOn(factory, requestFor(position, options), options);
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
