// Rank 0's part in `calibrate`: it collects the devices' results, and writes the reports.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/calibrate/measure/collector.h"
#include "app/calibrate/options.h"
#include "app/cli/command.h"
#include "app/cli/output.h"
#include "bbp/util/time.h"
#include "mpi/message.h"

namespace bbp::app {

class CalibrationReporter {
 public:
  CalibrationReporter(CalibrateOptions options, Observer observer);

  // Throws if the baseline cannot be read or a file could not be written, before any time is spent.
  void openFiles();

  void begin(const Placement& placement);
  void note(const std::vector<mpi::StepResult>& results);  // of one step; not empty

  // By its peers or the baseline. It says so, too.
  [[nodiscard]] std::set<std::size_t> thoseThatSeemSlow(std::size_t trial) const;

  ExitCode conclude(bool interrupted);

  // For a job that cannot go on. The files record that, so that no earlier pass stays in them.
  ExitCode abandon(const std::string& cause);

  // Judges the speeds, and gives every output. With --compare, nothing comes between openFiles()
  // and this.
  [[nodiscard]] ExitCode report(calibration::Calibration calibration) const;

 private:
  struct Output {
    OutputFile file;
    std::string (*format)(const calibration::Calibration&);
    std::optional<std::string> madePublic = {};  // its path, if every user is to read it
  };

  void announce(std::size_t step) const;
  void saveInterim(std::size_t step);
  [[nodiscard]] calibration::Calibration judged(calibration::Calibration calibration) const;

  // Gives the causes of the writes that failed. One that fails does not cost the others.
  [[nodiscard]] std::vector<std::string> save(const calibration::Calibration& calibration,
                                              bool interim = false) const;

  CalibrateOptions options_;
  Observer observer_;
  std::optional<calibration::Calibration> baseline_;
  std::vector<Output> outputs_;
  Stopwatch sinceSave_;
  std::optional<calibration::Collector> collector_;
  std::set<std::string> warned_;  // the warnings given while measuring
};

}  // namespace bbp::app
