// An old driver's NVML, which reports no power. The signatures are those of nvml.h. It has a GPU
// with faults on PCIe, and one on NVLink that offers no counters.
#include <array>
#include <cstddef>
#include <cstdio>
#include <string_view>

namespace {

constexpr int kNotSupported = 3;
constexpr int kNotFound = 6;
constexpr int kInvalidArgument = 2;
constexpr int kTooSmall = 7;
constexpr int kTimeout = 10;

bool started = false;
int onPcie = 0;
int onNvlink = 0;

constexpr std::array kXids{79U, 13U, 79U};
std::size_t xidsSent = 0;
unsigned long long registered = 0;

struct EventData {
  void* device;
  unsigned long long eventType;
  unsigned long long eventData;
  unsigned gpuInstanceId;
  unsigned computeInstanceId;
};

struct C2cModeInfo {
  unsigned isC2cEnabled;
};

int give(unsigned* to, unsigned value) {
  *to = value;
  return 0;
}

int give(char* to, unsigned length, unsigned leastLength, const char* text) {
  if (length < leastLength) return kTooSmall;
  std::snprintf(to, length, "%s", text);
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int nvmlInit_v2() {
  started = true;
  return 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char* address, void** device) {
  *device = nullptr;
  if (std::string_view(address) == "0000:19:00.0") *device = &onPcie;
  if (std::string_view(address) == "0009:01:00.0") *device = &onNvlink;
  return started && *device != nullptr ? 0 : kNotFound;
}

int nvmlDeviceGetClockInfo(void* /*device*/, int type, unsigned* megahertz) {
  *megahertz = 1000 + static_cast<unsigned>(type);
  return 0;
}

int nvmlDeviceGetTemperature(void* /*device*/, int /*sensor*/, unsigned* celsius) {
  *celsius = 88;
  return 0;
}

int nvmlDeviceGetPowerUsage(void* /*device*/, unsigned* /*milliwatts*/) { return kNotSupported; }

int nvmlDeviceGetCurrentClocksThrottleReasons(void* /*device*/, unsigned long long* reasons) {
  *reasons = 0x40;
  return 0;
}

int nvmlSystemGetDriverVersion(char* version, unsigned length) {
  return give(version, length, 80, "535.104.05");
}

int nvmlDeviceGetVbiosVersion(void* /*device*/, char* version, unsigned length) {
  return give(version, length, 32, "96.00.74.00.01");
}

int nvmlDeviceGetSerial(void* device, char* serial, unsigned length) {
  return device == &onPcie ? give(serial, length, 30, "1650123456789") : kNotSupported;
}

int nvmlDeviceGetEnforcedPowerLimit(void* /*device*/, unsigned* limit) {
  return give(limit, 650'500);
}

int nvmlDeviceGetC2cModeInfoV(void* device, C2cModeInfo* info) {
  return device == &onNvlink ? give(&info->isC2cEnabled, 1) : kNotSupported;
}

int nvmlDeviceGetCurrPcieLinkGeneration(void* /*device*/, unsigned* value) {
  return give(value, 4);
}
int nvmlDeviceGetMaxPcieLinkGeneration(void* /*device*/, unsigned* value) { return give(value, 5); }
int nvmlDeviceGetCurrPcieLinkWidth(void* /*device*/, unsigned* value) { return give(value, 8); }
int nvmlDeviceGetMaxPcieLinkWidth(void* /*device*/, unsigned* value) { return give(value, 16); }

int nvmlDeviceGetPcieReplayCounter(void* device, unsigned* value) {
  return device == &onPcie ? give(value, 17) : kNotSupported;
}

int nvmlDeviceGetTotalEccErrors(void* device, int errorType, int counterType,
                                unsigned long long* count) {
  *count = (errorType == 0 ? 5'000'000'000ULL : 2ULL) + (counterType == 0 ? 0ULL : 100ULL);
  return device == &onPcie ? 0 : kNotSupported;
}

int nvmlDeviceGetRemappedRows(void* device, unsigned* corrected, unsigned* uncorrected,
                              unsigned* isPending, unsigned* failureOccurred) {
  *corrected = 3;
  *uncorrected = 4;
  *isPending = 0;
  *failureOccurred = 1;
  return device == &onPcie ? 0 : kNotSupported;
}

int nvmlEventSetCreate(void** set) {
  *set = &registered;
  xidsSent = 0;
  return 0;
}

int nvmlDeviceRegisterEvents(void* device, unsigned long long eventTypes, void* set) {
  if (set != &registered) return kInvalidArgument;
  registered = eventTypes;
  return device == &onPcie ? 0 : kNotSupported;
}

// The name that nvml.h gives to nvmlEventSetWait.
int nvmlEventSetWait_v2(void* set, EventData* data, unsigned /*milliseconds*/) {
  if (set != &registered) return kInvalidArgument;
  if (registered != 0x8 || xidsSent == kXids.size()) return kTimeout;
  *data = {&onPcie, 0x8, kXids.at(xidsSent++), ~0U, ~0U};
  return 0;
}

int nvmlEventSetFree(void* /*set*/) {
  registered = 0;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
