// Makes one calibration of several that were made apart, for `calibrate --compare`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "app/calibrate/data/calibration.h"

namespace bbp::calibration {

// Ranks and devices are numbered afresh, in the order of the files. A device that is in several
// counts once: for each workload it keeps its gravest failure, or else its latest result.
class Merger {
 public:
  explicit Merger(bool hasBaseline) : hasBaseline_(hasBaseline) {}

  // A file that cannot be read becomes a problem, so that one node does not hide the others.
  void addFile(const std::string& path);
  void add(std::string name, Calibration calibration);

  // As measured, before compareSpeeds().
  Calibration result(std::optional<int> expectedGpus) &&;

 private:
  // Workload, variant and size.
  using Work = std::tuple<std::string, std::string, std::uint64_t>;

  struct DatedRow {
    Row row;
    std::string started;
  };

  struct Entry {
    Device device;
    std::string started;  // of the latest file that has it
    std::map<Work, DatedRow> rows = {};
  };

  void absorb(const std::string& name, Calibration part);
  int rankOf(const std::string& host, int rankInFile);
  std::size_t entryOf(Device device, const std::string& started);
  void listRows();

  bool hasBaseline_;
  std::vector<std::pair<std::string, Calibration>> parts_;
  Calibration merged_;
  std::map<std::pair<std::string, int>, int> ranks_;
  std::map<std::string, std::size_t> entryByIdentity_;
  std::vector<Entry> entries_;
  std::vector<Work> works_;         // in the order of their first appearance
  std::set<std::size_t> repeated_;  // the entries that had two results for one work
};

}  // namespace bbp::calibration
