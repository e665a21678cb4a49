#include "bbp/run/windows.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <utility>

#include "bbp/checkpoint/checkpoint.h"
#include "bbp/run/progress_meter.h"
#include "bbp/run/run.h"
#include "bbp/run/run_series.h"
#include "bbp/run/short_runs.h"
#include "bbp/run/window_runs.h"
#include "bbp/util/text.h"

namespace bbp {
namespace {

WindowsHeader newHeader(const WindowsRequest& request, DeviceKind kind) {
  const Request& common = request.common;
  WindowsHeader header{request.windows,
                       0,
                       common.method.value_or(Method::kPrime),
                       common.formula.value_or(kFastestFormula),
                       common.verify,
                       common.audit.value_or(0)};
  Windows& windows = header.windows;
  if (windows.positions.empty()) throw std::invalid_argument("there is no position");
  if (windows.count == 0) windows.count = static_cast<std::uint64_t>(common.count);
  header.pieceDigits = digitsOfRunAt(std::ranges::max(windows.positions) + windows.count / 2, kind);
  return header;
}

void requireSameSeries(const WindowsRequest& request, const WindowsHeader& stored) {
  const auto require = [&](bool same, std::string_view difference) {
    if (same) return;
    throw std::runtime_error(fmt::format("{} belongs to another run: {}",
                                         request.common.checkpoint.value(), difference));
  };
  const auto& [common, windows] = request;
  require(windows.positions.empty() || (windows.positions == stored.windows.positions &&
                                        windows.listed == stored.windows.listed),
          "it has other positions");
  require(windows.count == 0 || windows.count == stored.windows.count,
          fmt::format("its count is {}", stored.windows.count));
  require(common.method.value_or(stored.method) == stored.method, "it has the other method");
  require(common.formula.value_or(stored.formula) == stored.formula, "it has the other formula");
  require(!common.verify || stored.verify, "it was begun without verifying");
  require(common.audit.value_or(0) <= stored.audit,
          "it was begun without that audit, and bbppi verify can check its output");
}

// For the progress alone: a digit costs about its position, and its part of a run's fixed costs.
double weightOf(DigitSpan span) {
  constexpr double kFixed = 1e7;
  const auto count = static_cast<double>(span.count);
  return count * (static_cast<double>(span.position) + count / 2 + kFixed);
}

Request commonOf(Request common, const WindowsHeader& header) {
  common.method = header.method;
  common.formula = header.formula;
  common.verify = header.verify;
  if (header.audit > 0) common.audit = header.audit;
  return common;
}

class WindowsJob {
 public:
  // `log` is null if there is no checkpoint. `result` says how far that is.
  WindowsJob(const Request& common, WindowsResult& result, WindowLog* log, Transport& transport,
             std::vector<WorkerReport>& workers, const Observer& observer)
      : result_(&result),
        log_(log),
        transport_(&transport),
        workers_(&workers),
        observer_(&observer),
        shared_(commonOf(common, result.header), [this](const Request& run) { return share(run); }),
        short_(transport, workers, observer),
        meter_(observer.progress) {}

  // From the piece with this number on.
  void compute(std::uint64_t piece, const DigitSink& sink) {
    WindowsHeader header = result_->header;
    if (log_ != nullptr) std::ranges::sort(header.windows.positions);
    for (const std::uint64_t position : header.windows.positions) {
      done_.wholeCost += weightOf({position, header.windows.count});
    }
    for (std::uint64_t i = 0; i < piece; ++i) done_.cost += weightOf(pieceAt(header, i));
    meter_.beginSum(0, header.method, /*verifying=*/false);
    while (piece < pieceCount(header) && result_->complete()) {
      const Block block = blockWith(header, piece);
      computeBlock(block, piece - block.firstPiece, sink);
      piece = block.firstPiece + block.pieces.size();
    }
  }

 private:
  // From its piece `next` on.
  void computeBlock(const Block& block, std::size_t next, const DigitSink& sink) {
    std::vector<double> weights(block.runs.size());
    std::vector<std::size_t> needed;
    for (const Block::Piece& piece : std::span(block.pieces).subspan(next)) {
      if (weights[piece.run] == 0) needed.push_back(piece.run);
      weights[piece.run] += weightOf(piece);
    }
    std::vector<std::string> digits(block.runs.size());
    std::size_t queued = 0;  // those of `needed` before this are done, or with `short_`
    for (std::size_t i = 0; i < needed.size() && !stops(); ++i) {
      for (queued = std::max(queued, i); queued < needed.size() && short_.hasRoom(); ++queued) {
        const Request request = requestOf(block.runs[needed[queued]]);
        if (!isShortRun(request, *workers_, pieceCount(result_->header))) break;
        short_.add(request);
      }
      const Request request = requestOf(block.runs[needed[i]]);
      weightOfRun_ = weights[needed[i]];
      std::optional<Result> run = queued > i ? takeShort(request) : std::nullopt;
      if (!run) {
        queued = 0;
        run = computeShared(request);
      }
      if (!run) return;
      digits[needed[i]] = std::move(run->digits).value();
      ++result_->runs;
      done_.cost += weightOfRun_;
      done_.count += run->share.count;
      for (; next < block.pieces.size() && !digits[block.pieces[next].run].empty(); ++next) {
        const Block::Piece& piece = block.pieces[next];
        const Block::Run& source = block.runs[piece.run];
        give(std::string_view(digits[piece.run])
                 .substr(piece.position - source.position, piece.count),
             sink);
        if (next != source.lastPiece) continue;
        std::string().swap(digits[piece.run]);
        removeCheckpointOf(source);
      }
    }
  }

  [[nodiscard]] Request requestOf(DigitSpan run) const {
    return requestInSeries(shared_.common(), run.position, run.count, /*hash=*/false);
  }

  // The time limit lets every start finish a run, since a short one keeps nothing when it is cut.
  bool stops() {
    const Request& common = shared_.common();
    result_->stopped =
        common.stop.stop_requested() || (result_->runs > 0 && common.timeLimitSeconds &&
                                         clock_.seconds() >= *common.timeLimitSeconds);
    return result_->stopped;
  }

  std::optional<Result> takeShort(const Request& request) {
    const Stopwatch clock;
    std::optional<Result> run = short_.take(request, [this] {
      meter_.update(done_);
      return !stops();
    });
    shared_.addSeconds(clock.seconds());
    return run;
  }

  // Nothing if the series ends here.
  std::optional<Result> computeShared(const Request& request) {
    if (stops()) return std::nullopt;
    short_.clear();
    Result run = shared_.compute(request).result;
    result_->stopped = run.stopped;
    if (const std::optional<std::string> failure = run.failedCheck()) {
      result_->failedCheck = fmt::format("at position {}, {}", request.position, *failure);
    }
    return result_->complete() ? std::optional(std::move(run)) : std::nullopt;
  }

  // One run on all devices, whose progress is a part of the whole.
  Result share(const Request& request) {
    double fraction = 0;
    Observer observer;
    observer.warning = observer_->warning;
    observer.progress = [&](const Progress& progress) {
      fraction = std::max(fraction, progress.fractionDone);
      const auto count =
          static_cast<std::uint64_t>(progress.countPerSecond * progress.secondsSpent);
      meter_.update({done_.cost + fraction * weightOfRun_, done_.wholeCost, done_.count + count});
    };
    Result run = runOnWorkers(request, *transport_, *workers_, observer);
    *workers_ = run.workers;
    return run;
  }

  void give(std::string_view digits, const DigitSink& sink) {
    if (log_ == nullptr) {
      sink(result_->header, result_->good, digits);
    } else {
      log_->append(digits);
      if (sinceSync_.seconds() >= shared_.common().checkpointSeconds) sync();
    }
    result_->good += digits.size();
    meter_.update(done_);
  }

  void sync() {
    log_->sync();
    sinceSync_ = {};
  }

  // Once the log holds all its digits.
  void removeCheckpointOf(DigitSpan run) {
    if (log_ == nullptr) return;
    const std::string path = requestOf(run).checkpoint.value();
    if (!isStored(path)) return;
    sync();
    removeStored(path);
  }

  WindowsResult* result_;
  WindowLog* log_;
  Transport* transport_;
  std::vector<WorkerReport>* workers_;
  const Observer* observer_;
  RunSeries shared_;
  ShortRuns short_;
  ProgressMeter meter_;
  ProgressMeter::Done done_;
  double weightOfRun_ = 0;  // of the one at hand
  Stopwatch clock_;
  Stopwatch sinceSync_;
};

void replay(const std::string& path, const WindowsHeader& header, const DigitSink& sink) {
  std::uint64_t offset = 0;
  replayWindowLog(path, [&](std::string_view digits) {
    sink(header, std::exchange(offset, offset + digits.size()), digits);
  });
}

}  // namespace

std::string WindowsResult::describeGood() const {
  const Windows& windows = header.windows;
  if (good == 0) return "there is no good digit yet";
  std::string digits = fmt::format("{} of {} {} good", fmt::group_digits(good),
                                   describeDigits(windows.digits()), good == 1 ? "is" : "are");
  if (!windows.listed) {
    return fmt::format("{}, up to position {}", digits, windows.positions.front() + good - 1);
  }
  if (good < windows.count) return digits;
  return fmt::format("{}: those of the {} {}", digits, logged ? "nearest" : "first",
                     counted(good / windows.count, "position"));
}

std::uint64_t lastStartOf(std::uint64_t count) {
  return count <= kMaxCount ? kMaxPosition : kMaxPosition + 1 - count;
}

void checkWindows(const WindowsRequest& request) {
  const auto& [common, windows] = request;
  if (windows.count > kMostDigitsOfWindow) {
    throw std::invalid_argument(
        fmt::format("a count of {} is not between 1 and 1e8", windows.count));
  }
  if (windows.positions.empty()) return;
  const auto [nearest, farthest] = std::ranges::minmax(windows.positions);
  checkSpec({.position = nearest}, {});
  checkSpec({.position = farthest}, {});
  if (farthest > lastStartOf(windows.count)) {
    throw std::invalid_argument(fmt::format("{} from position {} pass 1e18, the last position",
                                            describeDigits(windows.count), farthest));
  }
  const std::uint64_t last = farthest + (windows.count > kMaxCount ? windows.count - 1 : 0);
  checkRequest(requestInSeries(common, last, 1, /*hash=*/false));
}

WindowsResult computeWindows(const WindowsRequest& request, Transport& transport,
                             std::vector<WorkerReport>& workers, const Observer& observer,
                             const DigitSink& sink) {
  const Stopwatch clock;
  checkWindows(request);
  std::optional<std::string> path;
  std::optional<FileLock> lock;
  std::optional<LogContents> found;
  if (request.common.checkpoint) {
    path = checkedPath(*request.common.checkpoint);
    if (!lock.emplace(*path).isHeld()) observer.warn(warningOfNoLock(*path));
    if (isWindowLog(*path)) found = readWindowLog(*path);
  }
  WindowsResult result;
  result.logged = path.has_value();
  if (found) {
    requireSameSeries(request, found->header);
    result.header = found->header;
    result.good = found->digits;
    if (found->damaged) observer.warn(*path + " is damaged: " + result.describeGood());
    if (observer.note) observer.note("resuming from " + *request.common.checkpoint);
  } else {
    const bool onGpus = std::ranges::any_of(workers, &WorkerReport::isGpu);
    result.header = newHeader(request, onGpus ? DeviceKind::kGpu : DeviceKind::kCpu);
  }
  checkWindows({commonOf(request.common, result.header), result.header.windows});
  std::optional<WindowLog> log;
  if (path && result.good < result.header.windows.digits())
    log.emplace(*path, result.header, found);
  try {
    WindowsJob(request.common, result, log ? &*log : nullptr, transport, workers, observer)
        .compute(found ? found->pieces : 0, sink);
    if (log) log->sync();
    if (path && result.complete()) replay(*path, result.header, sink);
  } catch (const std::exception&) {
    result.error = std::current_exception();
  }
  result.seconds = clock.seconds();
  return result;
}

}  // namespace bbp
