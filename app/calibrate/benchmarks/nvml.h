// Reads one GPU's sensors, link and error counters from the driver's library. It changes no
// setting.
#pragma once

#include <set>
#include <string>

#include "app/calibrate/measure/telemetry.h"
#include "bbp/cuda/shared_library.h"

namespace bbp::calibration {

// It never fails: a value is absent if the library lacks it, or cannot be loaded.
class Nvml {
 public:
  explicit Nvml(const std::string& pciAddress, const std::string& file = "libnvidia-ml.so.1");
  Nvml(const Nvml&) = delete;
  Nvml& operator=(const Nvml&) = delete;
  ~Nvml();

  [[nodiscard]] Reading read() const;
  [[nodiscard]] Board readBoard() const;

  // As it is now. Empty where the host is reached by NVLink.
  [[nodiscard]] Link readLink() const;

  // Xid events count from the construction.
  ErrorCounts readErrors();

 private:
  template <class... Arguments>
  bool call(const char* name, Arguments... arguments) const;

  template <class Value, class... Arguments>
  std::optional<Value> ask(const char* name, Arguments... arguments) const;

  template <class... Arguments>
  std::string askText(const char* name, Arguments... arguments) const;

  void collectXids();

  cuda::SharedLibrary library_;
  void* device_ = nullptr;
  void* events_ = nullptr;
  Count xidEvents_;  // absent unless the driver reports them
  std::set<unsigned> xids_;
};

}  // namespace bbp::calibration
