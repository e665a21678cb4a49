// Some toolkits lack nvml.h, so the few constants needed are copied from version 13 of it. Its
// enumerations are ints, its handles are pointers, and each call returns 0 for success.
#include "app/calibrate/benchmarks/nvml.h"

#include <array>

namespace bbp::calibration {
namespace {

constexpr int kClockOfMultiprocessors = 1;  // NVML_CLOCK_SM
constexpr int kClockOfMemory = 2;           // NVML_CLOCK_MEM
constexpr int kSensorOnDie = 0;             // NVML_TEMPERATURE_GPU

using Reasons = unsigned long long;
constexpr Reasons kPowerCap = 0x4;  // SwPowerCap
constexpr Reasons kHeatOrBrake =
    0x8 | 0x20 | 0x40 | 0x80;  // Hw, SwThermal, HwThermal, HwPowerBrake

constexpr int kCorrected = 0;     // NVML_MEMORY_ERROR_TYPE_CORRECTED
constexpr int kUncorrected = 1;   // NVML_MEMORY_ERROR_TYPE_UNCORRECTED
constexpr int kSinceLoading = 0;  // NVML_VOLATILE_ECC

// NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE, which exceeds those of VBIOS and serial number.
constexpr unsigned kLongestText = 80;

constexpr unsigned long long kXidEvent = 0x8;  // nvmlEventTypeXidCriticalError

// nvmlEventData_t
struct Event {
  void* device;
  unsigned long long type;
  unsigned long long data;
  unsigned gpuInstance;
  unsigned computeInstance;
};

// A flood of events must not hold up a step.
constexpr int kMostEventsAtOnce = 1000;

}  // namespace

template <class... Arguments>
bool Nvml::call(const char* name, Arguments... arguments) const {
  return library_.has(name) && library_.function<int(Arguments...)>(name)(arguments...) == 0;
}

template <class Value, class... Arguments>
std::optional<Value> Nvml::ask(const char* name, Arguments... arguments) const {
  Value value{};
  const bool answered = device_ != nullptr && call(name, device_, arguments..., &value);
  return answered ? std::optional(value) : std::nullopt;
}

template <class... Arguments>
std::string Nvml::askText(const char* name, Arguments... arguments) const {
  std::array<char, kLongestText + 1> text{};
  const bool answered = device_ != nullptr && call(name, arguments..., text.data(), kLongestText);
  return answered ? text.data() : "";
}

// By its address, because NVML numbers the GPUs differently from CUDA.
Nvml::Nvml(const std::string& pciAddress, const std::string& file) : library_(file) {
  void* device = nullptr;
  if (!call("nvmlInit_v2") ||
      !call("nvmlDeviceGetHandleByPciBusId_v2", pciAddress.c_str(), &device)) {
    return;
  }
  device_ = device;
  void* events = nullptr;
  if (!library_.has("nvmlEventSetWait_v2") || !call("nvmlEventSetCreate", &events)) return;
  events_ = events;
  if (call("nvmlDeviceRegisterEvents", device_, kXidEvent, events_)) xidEvents_ = 0;
}

Nvml::~Nvml() {
  if (events_ != nullptr) call("nvmlEventSetFree", events_);
}

Reading Nvml::read() const {
  Reading reading;
  reading.megahertz = ask<unsigned>("nvmlDeviceGetClockInfo", kClockOfMultiprocessors);
  reading.memoryMegahertz = ask<unsigned>("nvmlDeviceGetClockInfo", kClockOfMemory);
  reading.celsius = ask<unsigned>("nvmlDeviceGetTemperature", kSensorOnDie);
  if (const auto milliwatts = ask<unsigned>("nvmlDeviceGetPowerUsage")) {
    reading.watts = *milliwatts / 1e3;
  }
  auto reasons = ask<Reasons>("nvmlDeviceGetCurrentClocksEventReasons");
  if (!reasons)
    reasons = ask<Reasons>("nvmlDeviceGetCurrentClocksThrottleReasons");  // its old name
  if (reasons) {
    reading.powerCapped = (*reasons & kPowerCap) != 0;
    reading.throttled = (*reasons & kHeatOrBrake) != 0;
  }
  return reading;
}

Board Nvml::readBoard() const {
  Board board{.driver = askText("nvmlSystemGetDriverVersion"),
              .vbios = askText("nvmlDeviceGetVbiosVersion", device_),
              .serial = askText("nvmlDeviceGetSerial", device_)};
  if (const auto milliwatts = ask<unsigned>("nvmlDeviceGetEnforcedPowerLimit")) {
    board.powerLimitWatts = *milliwatts / 1e3;
  }
  return board;
}

Link Nvml::readLink() const {
  // nvmlC2cModeInfo_v1_t holds one unsigned flag.
  if (ask<unsigned>("nvmlDeviceGetC2cModeInfoV").value_or(0) != 0) return {};
  return {.generation = ask<unsigned>("nvmlDeviceGetCurrPcieLinkGeneration"),
          .maxGeneration = ask<unsigned>("nvmlDeviceGetMaxPcieLinkGeneration"),
          .width = ask<unsigned>("nvmlDeviceGetCurrPcieLinkWidth"),
          .maxWidth = ask<unsigned>("nvmlDeviceGetMaxPcieLinkWidth")};
}

ErrorCounts Nvml::readErrors() {
  const auto eccErrors = [&](int kind) {
    return ask<unsigned long long>("nvmlDeviceGetTotalEccErrors", kind, kSinceLoading);
  };
  collectXids();
  ErrorCounts errors{.eccCorrected = eccErrors(kCorrected),
                     .eccUncorrected = eccErrors(kUncorrected),
                     .pcieReplays = ask<unsigned>("nvmlDeviceGetPcieReplayCounter"),
                     .xidEvents = xidEvents_,
                     .xids = {xids_.begin(), xids_.end()}};
  unsigned corrected = 0;
  unsigned uncorrected = 0;
  unsigned pending = 0;
  if (const auto failed =
          ask<unsigned>("nvmlDeviceGetRemappedRows", &corrected, &uncorrected, &pending)) {
    errors.rowsCorrected = corrected;
    errors.rowsUncorrected = uncorrected;
    errors.remappingPending = pending != 0 ? 1 : 0;
    errors.remappingFailed = *failed != 0 ? 1 : 0;
  }
  return errors;
}

void Nvml::collectXids() {
  if (!xidEvents_) return;
  Event event{};
  for (int i = 0; i < kMostEventsAtOnce && call("nvmlEventSetWait_v2", events_, &event, 0U); ++i) {
    if (event.type != kXidEvent) continue;
    ++*xidEvents_;
    xids_.insert(static_cast<unsigned>(event.data));
  }
}

}  // namespace bbp::calibration
