// The checkpoint of a series of windows: a line that says what is asked for, and then a line for
// each piece of digits. It only grows, so a save costs the same at any size. The windows come from
// the nearest on, so that those which share a run are saved together.
#pragma once

#include <cstdint>
#include <fstream>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bbp/series/sum_spec.h"

namespace bbp {

// `count` digits from each position.
struct Windows {
  std::vector<std::uint64_t> positions;
  std::uint64_t count = 0;
  bool listed = false;  // the positions came as a list, so the output names each

  [[nodiscard]] std::uint64_t digits() const { return positions.size() * count; }
};

struct WindowsHeader {
  Windows windows;
  std::uint64_t pieceDigits = 0;  // each window is cut after every so many
  Method method = Method::kPrime;
  Formula formula = kFastestFormula;
  bool verify = false;
  double audit = 0;  // as asked for, or 0
};

struct LogContents {
  WindowsHeader header;
  std::uint64_t pieces = 0;  // up to the first line that is cut off or damaged
  std::uint64_t digits = 0;
  std::uint64_t bytes = 0;
  std::uint32_t checksum = 0;
  bool damaged = false;  // whole lines follow those
};

inline constexpr std::string_view kWindowLogSignature = "bbppi-windows ";

// By its first bytes. False if it cannot be read.
bool isWindowLog(const std::string& path);

// Throws std::runtime_error if the first line is not sound. `beforeWindow` sees how far it has read
// where each window begins.
LogContents readWindowLog(const std::string& path,
                          const std::function<void(const LogContents&)>& beforeWindow = {});

// Visits the pieces of a whole log in the order of its positions. Throws std::runtime_error.
void replayWindowLog(const std::string& path, const std::function<void(std::string_view)>& visit);

// Failures are std::runtime_error. The caller holds the file's FileLock.
class WindowLog {
 public:
  // Goes on after `found`, or else starts the file, which must be missing or empty.
  WindowLog(const std::string& path, const WindowsHeader& header,
            const std::optional<LogContents>& found);

  // The piece survives the end of the process, and after sync() that of the machine.
  void append(std::string_view digits);
  void sync() const;

 private:
  std::string path_;
  std::uint32_t checksum_ = 0;
  std::ofstream file_;
};

}  // namespace bbp
