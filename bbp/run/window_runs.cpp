#include "bbp/run/window_runs.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bbp/arith/portable.h"

namespace bbp {
namespace {

// A run by prime on an H100 takes this long for each unit of its position, and as long again for
// every kDigitsOfLadder digits. One CPU thread is kSlownessOfThread times as slow.
constexpr double kSecondsOfPosition = 3.3e-12;
constexpr double kDigitsOfLadder = 550;
constexpr double kSlownessOfThread = 700;

// Besides, a GPU takes this long for its launches, and the host this times the square of the digits
// for the tail.
constexpr double kSecondsOfLaunches = 0.003;
constexpr double kSecondsOfTail = 5e-9;

// A gap of digits that nobody wants costs less than another run up to about here.
constexpr std::uint64_t kWidestGap = 400;

constexpr std::uint64_t kMostPiecesOfBlock = 1 << 16;
constexpr std::uint64_t kMostDigitsOfBlock = 1 << 22;

std::uint64_t piecesOfWindow(const WindowsHeader& header) {
  return divideUp(header.windows.count, header.pieceDigits);
}

// Joins near pieces, and then puts the runs in the order of the output.
void shareRuns(Block& block, std::uint64_t mostDigits) {
  std::vector<std::size_t> order(block.pieces.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return block.pieces[i].position; });
  std::vector<Block::Run> runs;
  for (const std::size_t i : order) {
    Block::Piece& piece = block.pieces[i];
    if (runs.empty() || piece.position > runs.back().end() + kWidestGap ||
        piece.end() - runs.back().position > mostDigits) {
      runs.push_back({{piece.position, 0}, i});
    }
    Block::Run& run = runs.back();
    run.count = std::max(run.end(), piece.end()) - run.position;
    run.lastPiece = std::max(run.lastPiece, i);
    piece.run = runs.size() - 1;
  }
  std::vector<std::optional<std::size_t>> places(runs.size());
  for (Block::Piece& piece : block.pieces) {
    std::optional<std::size_t>& place = places[piece.run];
    if (!place) {
      place = block.runs.size();
      block.runs.push_back(runs[piece.run]);
    }
    piece.run = *place;
  }
}

}  // namespace

// Longer runs spare ladders and sieving, until the tail, which one thread sums meanwhile, takes as
// long as the rest: tail * digits^2 = fixed + each * digits.
std::uint64_t digitsOfRunAt(std::uint64_t position, DeviceKind kind) {
  constexpr double kUsualThreads = 16;
  const bool onGpu = kind == DeviceKind::kGpu;
  const double ladders = static_cast<double>(position) * kSecondsOfPosition *
                         (onGpu ? 1 : kSlownessOfThread / kUsualThreads);
  const double fixed = ladders + (onGpu ? kSecondsOfLaunches : 0);
  const double each = ladders / kDigitsOfLadder;
  const double best =
      (each + std::sqrt(each * each + 4 * kSecondsOfTail * fixed)) / (2 * kSecondsOfTail);
  const double digits = std::clamp<double>(best, kMaxCount, kMostDigitsOfRun);
  return static_cast<std::uint64_t>(digits) / 100 * 100;
}

std::uint64_t pieceCount(const WindowsHeader& header) {
  return header.windows.positions.size() * piecesOfWindow(header);
}

DigitSpan pieceAt(const WindowsHeader& header, std::uint64_t number) {
  const std::uint64_t offset = number % piecesOfWindow(header) * header.pieceDigits;
  return {header.windows.positions[number / piecesOfWindow(header)] + offset,
          std::min(header.pieceDigits, header.windows.count - offset)};
}

Block blockWith(const WindowsHeader& header, std::uint64_t piece) {
  const std::uint64_t size = std::min(
      kMostPiecesOfBlock, kMostDigitsOfBlock / std::min(header.pieceDigits, header.windows.count));
  Block block{piece / size * size, {}, {}};
  const std::uint64_t end = std::min(block.firstPiece + size, pieceCount(header));
  for (std::uint64_t i = block.firstPiece; i < end; ++i)
    block.pieces.push_back({pieceAt(header, i)});
  shareRuns(block, header.pieceDigits);
  return block;
}

// A run that all devices share takes them a tenth of a second at least. A run of under a second is
// neither audited nor saved, unless an audit is asked for.
bool isShortRun(const Request& request, std::span<const WorkerReport> workers, std::uint64_t runs) {
  constexpr double kSharedRunSeconds = 0.1;
  constexpr double kLongestSeconds = 20;
  if (request.audit > 0 || workers.empty()) return false;
  const DeviceInfo& device = workers.front().info;
  const double seconds = static_cast<double>(request.position) * kSecondsOfPosition *
                         (1 + request.count / kDigitsOfLadder) *
                         (request.method == Method::kTerm ? 10 : 1) * (request.verify ? 2.4 : 1) *
                         (device.kind == DeviceKind::kGpu ? 1 : kSlownessOfThread / device.threads);
  const auto sideBySide = static_cast<double>(std::min<std::uint64_t>(runs, workers.size()));
  return seconds < std::clamp(kSharedRunSeconds * sideBySide, 1.0, kLongestSeconds);
}

}  // namespace bbp
