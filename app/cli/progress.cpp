#include "app/cli/progress.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>

#include "app/cli/format.h"
#include "app/cli/output.h"

namespace bbp::app {
namespace {

// In seconds.
constexpr double kFirstBar = 0.3;
constexpr double kBetweenBars = 0.1;
constexpr double kFirstLine = 2;
constexpr double kMostBetweenLines = 600;

// Columns kept for the figures, so that the bar's length does not change with theirs.
constexpr int kFigureColumns = 58;
constexpr int kShortestBar = 10;
constexpr int kLongestBar = 40;

constexpr std::string_view kEraseToEnd = "\x1b[K";

std::string figuresOf(const Progress& progress) {
  std::string text = describeRate(progress.countPerSecond, progress.method);
  if (progress.secondsLeft) {
    text += fmt::format(", {} left", describeDuration(std::ceil(*progress.secondsLeft)));
  }
  if (progress.verifying) text += ", verifying";
  return text;
}

// Shorter than the terminal is wide: a line that wraps cannot be drawn over.
std::string barLine(std::optional<double> fraction, const std::string& text, int columns) {
  const int length = std::min(columns - kFigureColumns - 4, kLongestBar);
  std::string line;
  if (fraction && length >= kShortestBar) {
    const std::string done(static_cast<std::size_t>(*fraction * length), '#');
    line = fmt::format("[{:.<{}}] ", done, length);
  }
  line += text;
  return line.substr(0, static_cast<std::size_t>(columns - 1));
}

constexpr int kUsualColumns = 80;

// Empty if the parent belongs to another user, or there is no /proc.
std::filesystem::path parentsLink(std::string_view name) {
  std::error_code ignored;
  return std::filesystem::read_symlink(fmt::format("/proc/{}/{}", getppid(), name), ignored);
}

// mpirun gives a rank a pipe as standard error, and a terminal as standard output even when its own
// goes to a file. So neither tells anything, and only mpirun's own streams do.
bool parentIsOpenMpi() {
  const std::filesystem::path parent = parentsLink("exe").filename();
  return parent == "orterun" || parent == "prte" || parent == "prterun";
}

bool parentHasTerminalAs(std::string_view stream) {
  const std::string target = parentsLink(stream);
  return target.starts_with("/dev/pts/") || target.starts_with("/dev/tty");
}

bool mpirunForwardsToTerminal() {
  std::error_code ignored;
  return parentIsOpenMpi() && std::filesystem::is_fifo("/proc/self/fd/2", ignored) &&
         parentHasTerminalAs("fd/2");
}

}  // namespace

ProgressDisplay::ProgressDisplay(std::ostream& stream, std::optional<int> columns)
    : stream_(stream), columns_(columns) {
  restart();
}

void ProgressDisplay::restart() { nextUpdate_ = columns_ ? kFirstBar : kFirstLine; }

ProgressDisplay::~ProgressDisplay() { eraseBar(); }

void ProgressDisplay::update(const Progress& progress) {
  update(progress.secondsSpent, progress.fractionDone, figuresOf(progress));
}

void ProgressDisplay::update(double seconds, std::optional<double> fraction,
                             std::string_view figures) {
  if (!isDue(seconds)) return;
  std::string text(figures);
  if (fraction) {
    fraction = std::clamp(*fraction, 0.0, 1.0);
    // Rounded down: 100% is shown only when it is true.
    text = fmt::format("{:.1f}%, {}", std::floor(1000 * *fraction) / 10, figures);
  }
  if (columns_) {
    stream_ << fmt::format("\r{}{}", barLine(fraction, text, *columns_), kEraseToEnd) << std::flush;
    barIsShown_ = true;
    nextUpdate_ = seconds + kBetweenBars;
  } else {
    say(fmt::format("after {}: {}", describeDuration(seconds), text));
    nextUpdate_ = seconds + std::clamp(seconds / 2, kFirstLine, kMostBetweenLines);
  }
}

void ProgressDisplay::say(std::string_view message) {
  eraseBar();
  writeMessage(stream_, message);
}

void ProgressDisplay::pause(bool paused) {
  eraseBar();
  paused_ = paused;
}

void ProgressDisplay::eraseBar() {
  if (barIsShown_) stream_ << '\r' << kEraseToEnd << std::flush;
  barIsShown_ = false;
}

Observer observerOn(ProgressDisplay& display, bool quiet) {
  Observer observer;
  observer.warning = [&](const std::string& text) { display.say("warning: " + text); };
  if (!quiet) {
    observer.note = [&](const std::string& text) { display.say(text); };
    observer.progress = [&](const Progress& progress) { display.update(progress); };
  }
  return observer;
}

std::optional<int> terminalColumns() {
  const char* const kind = std::getenv("TERM");
  if (kind != nullptr && std::string_view(kind) == "dumb") return std::nullopt;
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0) {
    return size.ws_col > 0 ? size.ws_col : kUsualColumns;
  }
  if (mpirunForwardsToTerminal()) return kUsualColumns;
  return std::nullopt;
}

bool outputIsTerminal() {
  return parentIsOpenMpi() ? parentHasTerminalAs("fd/1") : isatty(STDOUT_FILENO) != 0;
}

}  // namespace bbp::app
