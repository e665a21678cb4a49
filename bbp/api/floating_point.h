// Keeps the caller's floating-point environment out of a computation.
#pragma once

#include <cfenv>

namespace bbp::api {

// Modular products in doubles are exact only when rounded to nearest, and threads inherit the
// rounding mode and the traps of the one that starts them.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;
  ~DefaultFloatingPoint() { std::fesetenv(&callers_); }

 private:
  std::fenv_t callers_{};
};

}  // namespace bbp::api
