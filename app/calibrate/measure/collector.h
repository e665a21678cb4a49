// Rank 0's side of a calibration. Each row is kDidNotRun until its device reports it.
#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "app/calibrate/data/calibration.h"
#include "app/calibrate/measure/schedule.h"

namespace bbp::calibration {

class Collector {
 public:
  // `calibration` has its devices, as far as rank 0 knows them, and no rows.
  Collector(Calibration calibration, Schedule schedule);

  // An answer of Sampler::take.
  void accept(std::size_t device, std::size_t step, const nlohmann::json& answer);

  // Records that the device did not answer this step, and fails its later trials too.
  void lose(std::size_t device, std::size_t step, CheckStatus verdict, const std::string& cause);

  // False if all skip it.
  [[nodiscard]] bool anyDeviceTakes(std::size_t trial) const;

  // As measured, before compareSpeeds().
  [[nodiscard]] const Calibration& calibration() const { return calibration_; }

  // The same with the rows of one trial.
  [[nodiscard]] Calibration ofTrial(std::size_t trial) const;

 private:
  void update(std::size_t device, const nlohmann::json& state);
  Row& rowOf(std::size_t trial, std::size_t device);

  Calibration calibration_;
  Schedule schedule_;
};

}  // namespace bbp::calibration
