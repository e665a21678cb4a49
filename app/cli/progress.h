// Progress on standard error: a bar on a terminal, and elsewhere plain lines that grow rarer, so
// that the log of a run of weeks stays readable. A short run shows neither.
#pragma once

#include <iosfwd>
#include <optional>
#include <string_view>

#include "bbp/run/request.h"

namespace bbp::app {

class ProgressDisplay {
 public:
  // `columns` is the width of the terminal, if `stream` is one.
  ProgressDisplay(std::ostream& stream, std::optional<int> columns);
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;

  // Takes the bar away, so that the summary or an error starts on a clean line.
  ~ProgressDisplay();

  // May be called at any rate. Its only clock is progress.secondsSpent.
  void update(const Progress& progress);

  // The same for other work. `figures` follow the percentage, if there is a `fraction`.
  void update(double seconds, std::optional<double> fraction, std::string_view figures);
  [[nodiscard]] bool isDue(double seconds) const { return !paused_ && seconds >= nextUpdate_; }

  // Call before another run, whose clock starts from 0.
  void restart();

  // Writes a message on a line of its own, in place of the bar.
  void say(std::string_view message);

  // For a result that goes to the same terminal: takes the bar away, and shows none while `paused`,
  // since it would overwrite a line that is not ended.
  void pause(bool paused);

  // Call before writing to the stream in any other way.
  void eraseBar();

 private:
  std::ostream& stream_;
  std::optional<int> columns_;
  double nextUpdate_ = 0;
  bool barIsShown_ = false;
  bool paused_ = false;
};

// Shows the warnings and, unless `quiet`, the notes and the progress.
Observer observerOn(ProgressDisplay& display, bool quiet);

// The width of the terminal that shows standard error, if there is one.
std::optional<int> terminalColumns();

// Whether a terminal shows standard output.
bool outputIsTerminal();

}  // namespace bbp::app
