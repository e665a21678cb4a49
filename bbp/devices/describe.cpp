#include "bbp/devices/describe.h"

#include <fmt/format.h>
#include <sys/utsname.h>

namespace bbp {

std::string hostName() {
  utsname system{};
  return uname(&system) == 0 ? system.nodename : "unknown";
}

std::string onRank(std::string_view host, int rank, std::string_view event) {
  return fmt::format("host {}, rank {}: {}", host, rank, event);
}

std::string onDevice(const DeviceInfo& device, std::string_view event) {
  if (device.kind == DeviceKind::kCpu) return fmt::format("CPU: {}", event);
  return fmt::format("GPU {} ({}): {}", device.name, device.uuid, event);
}

std::string onDevice(const PlacedDevice& device, std::string_view event) {
  return onRank(device.host, device.rank, onDevice(device.info, event));
}

}  // namespace bbp
