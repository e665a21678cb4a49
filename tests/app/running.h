// The real program in the background, for tests that disturb it. process.h says which program.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/app/process.h"
#include "tests/support/scratch_folder.h"

namespace bbp::app {

class Running {
 public:
  // Under mpirun with that many ranks, or with 0 alone.
  Running(int ranks, const std::string& arguments);
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running();

  // Returns when `condition` holds, or the program has ended.
  void await(const std::function<bool()>& condition);

  [[nodiscard]] std::string standardError() const;

  // To mpirun, if there is one.
  void signal(int number);

  // To each process of the program itself.
  void signalRanks(int number);

  Finished finish();

 private:
  bool hasEnded();

  test::ScratchFolder folder_;
  bool launched_;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

}  // namespace bbp::app
