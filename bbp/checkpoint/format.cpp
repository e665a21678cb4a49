// Files of every version have to open in every later release. Each version only adds optional lines
// and fields to the one before, so one reader serves all.
#include "bbp/checkpoint/format.h"

#include <fmt/compile.h>

#include <charconv>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "bbp/checkpoint/framing.h"
#include "bbp/checkpoint/line_reader.h"
#include "bbp/checkpoint/state.h"

namespace bbp {
namespace {

constexpr std::string_view kHexDigits = "0123456789ABCDEF";

bool isPlain(char c) { return c > ' ' && c <= '~' && c != '%' && c != '"' && c != '+'; }

// Any bytes as one printable word: in quotes, with + for a space and %XX for other awkward bytes.
std::string escaped(std::string_view name) {
  std::string word = "\"";
  for (const char c : name.substr(0, kMostNameBytes)) {
    const auto byte = static_cast<unsigned char>(c);
    if (isPlain(c) || c == ' ') {
      word += c == ' ' ? '+' : c;
    } else {
      word += {'%', kHexDigits[byte / 16], kHexDigits[byte % 16]};
    }
  }
  return word + '"';
}

std::optional<std::string> unescaped(std::string_view word) {
  std::string name;
  for (std::size_t i = 1; i + 1 < word.size() && name.size() < kMostNameBytes; ++i) {
    auto byte = static_cast<unsigned char>(word[i] == '+' ? ' ' : word[i]);
    if (byte == '%' && i + 3 < word.size()) {
      std::from_chars(&word[i + 1], &word[i + 3], byte, 16);
      i += 2;
    }
    name += static_cast<char>(byte);
  }
  // This refuses every malformed word.
  if (escaped(name) != word) return std::nullopt;
  return name;
}

std::optional<bool> flagIn(std::string_view word) {
  if (word != "0" && word != "1") return std::nullopt;
  return word == "1";
}

std::optional<DeviceId> deviceIn(std::string_view word) {
  return word == "*" ? kSeveralDevices : LineReader::numberIn<DeviceId>(word);
}

// Here and below, the elements of a braced list are read from left to right.
Range readRange(LineReader& lines) {
  return {lines.number<std::uint64_t>(), lines.number<std::uint64_t>()};
}

RunState readRun(LineReader& lines) {
  RunState state;
  state.position = lines.expect("position").number<std::uint64_t>();
  state.count = lines.expect("count").number<int>();
  state.method = lines.expect("method").word(methodNamed);
  state.formula = lines.expect("formula").word(formulaNamed);
  if (lines.enter("hash")) state.hash = lines.word(flagIn);
  if (lines.enter("drawn-prime")) state.drawnPrime = lines.number<std::uint64_t>();
  if (lines.enter("part")) {
    state.part = Part{lines.number<std::uint32_t>(), lines.number<std::uint32_t>()};
  }
  if (lines.enter("range")) state.range = readRange(lines);
  if (lines.enter("second-planned")) state.secondPlanned = lines.word(flagIn);
  state.auditingAll = lines.expect("auditing-all").word(flagIn);
  state.seconds = lines.expect("seconds").number<double>();
  while (lines.enter("start")) {
    if (state.starts.size() == kMostStarts) lines.fail("there are too many starts");
    state.starts.push_back({lines.word(unescaped), lines.word(unescaped)});
  }
  return state;
}

std::vector<StoredDevice> readDevices(LineReader& lines) {
  std::vector<StoredDevice> devices;
  for (;;) {
    const bool isGpu = lines.enter("gpu");
    if (!isGpu && !lines.enter("cpu")) return devices;
    if (devices.size() == kMostDevices) lines.fail("there are too many devices");
    StoredDevice& device = devices.emplace_back();
    device.info.kind = isGpu ? DeviceKind::kGpu : DeviceKind::kCpu;
    device.info.name = lines.word(unescaped);
    device.host = lines.word(unescaped);
    device.info.uuid = lines.word(unescaped);
    device.rank = lines.number<int>();
    device.strikes = lines.number<std::uint32_t>();
    device.evadedTwin = lines.takeLabel("evaded-twin");
    if (lines.takeLabel("saved")) device.saved = lines.word(unescaped);
  }
}

Interval readInterval(LineReader& lines) {
  return lines.word(
      [&](std::string_view hex) { return Interval::fromHex(hex, lines.number<std::uint64_t>()); });
}

Record readRecord(LineReader& lines, const SumSpec& spec) {
  Record record;
  record.range = readRange(lines);
  record.share.sum = readInterval(lines);
  record.share.count = lines.number<std::uint64_t>();
  record.device = lines.word(deviceIn);
  record.audited = lines.word(flagIn);
  if (lines.takeLabel("twin")) record.share.twin = readInterval(lines);
  if (spec.hash && lines.takeLabel("hash")) record.share.hash = lines.number<std::uint64_t>();
  if (spec.drawnPrime != 0 && lines.takeLabel("drawn")) {
    record.share.drawn = {lines.number<std::uint64_t>(), spec.drawnPrime};
  }
  if (spec.hash && record.share.twin && lines.takeLabel("twin-hash")) {
    record.share.twinHash = lines.number<std::uint64_t>();
  }
  return record;
}

StoredSum readSum(LineReader& lines, const RunState& run) {
  StoredSum sum;
  sum.spec = {lines.number<std::uint64_t>(),
              run.method,
              lines.word(formulaNamed),
              Arithmetic::kAuto,
              lines.number<int>(),
              run.hash,
              run.drawnPrime};
  sum.range = readRange(lines);
  while (lines.enter("r")) sum.records.push_back(readRecord(lines, sum.spec));
  return sum;
}

RunState readBody(std::string_view body) {
  LineReader lines(body, /*linesBefore=*/1);
  RunState state = readRun(lines);
  state.devices = readDevices(lines);
  if (lines.enter("first")) state.first = readSum(lines, state);
  if (lines.enter("second")) state.second = readSum(lines, state);
  lines.expectEnd();
  checkInvariants(state);
  return state;
}

std::string runLines(const RunState& state) {
  std::string lines = fmt::format("position {}\ncount {}\nmethod {}\nformula {}\n", state.position,
                                  state.count, name(state.method), name(state.formula));
  if (state.hash) lines += "hash 1\n";
  if (state.drawnPrime != 0) lines += fmt::format("drawn-prime {}\n", state.drawnPrime);
  if (state.part) lines += fmt::format("part {} {}\n", state.part->index, state.part->count);
  if (state.range) lines += fmt::format("range {} {}\n", state.range->low, state.range->high);
  if (state.secondPlanned) lines += "second-planned 1\n";
  lines += fmt::format("auditing-all {:d}\nseconds {}\n", state.auditingAll, state.seconds);
  for (const Start& start : state.starts) {
    lines += fmt::format("start {} {}\n", escaped(start.version), escaped(start.date));
  }
  return lines;
}

std::string deviceLine(const StoredDevice& device) {
  return fmt::format(FMT_COMPILE("{} {} {} {} {} {}{}{}\n"), device.isGpu() ? "gpu" : "cpu",
                     escaped(device.info.name), escaped(device.host), escaped(device.info.uuid),
                     device.rank, device.strikes, device.evadedTwin ? " evaded-twin" : "",
                     device.saved.empty() ? "" : " saved " + escaped(device.saved));
}

std::string recordLine(const Record& record, const SumSpec& spec) {
  const std::string device = record.device == kSeveralDevices ? "*" : std::to_string(record.device);
  std::string line =
      fmt::format(FMT_COMPILE("r {} {} {} {} {} {} {}"), record.range.low, record.range.high,
                  record.share.sum.hex(), record.share.sum.error(), record.share.count, device,
                  int{record.audited});
  if (const std::optional<Interval>& twin = record.share.twin) {
    line += fmt::format(FMT_COMPILE(" twin {} {}"), twin->hex(), twin->error());
  }
  if (spec.hash) line += fmt::format(FMT_COMPILE(" hash {}"), record.share.hash.value());
  if (spec.drawnPrime != 0) line += fmt::format(" drawn {}", record.share.drawn.value().value);
  if (spec.hash && record.share.isCoveredByTwin(spec)) {
    line += fmt::format(FMT_COMPILE(" twin-hash {}"), record.share.twinHash.value());
  }
  return line + '\n';
}

void appendSum(std::string& body, std::string_view keyword, const StoredSum& sum) {
  body += fmt::format("{} {} {} {} {} {}\n", keyword, sum.spec.position, name(sum.spec.formula),
                      sum.spec.width, sum.range.low, sum.range.high);
  for (const Record& record : sum.records) body += recordLine(record, sum.spec);
}

std::size_t roomFor(const std::optional<StoredSum>& sum) {
  return sum ? sum->records.size() * recordBytes(sum->spec.width) : 0;
}

}  // namespace

RunState parseState(std::string text) {
  const std::string body = checkFraming(std::move(text));
  try {
    return readBody(body);
  } catch (const std::invalid_argument& error) {
    throw BadFile(Flaw::kDamaged, fmt::format("is damaged: {}", error.what()));
  }
}

std::string formatState(const RunState& state) {
  checkInvariants(state);
  std::string body = runLines(state);
  body.reserve(roomFor(state.first) + roomFor(state.second));
  for (const StoredDevice& device : state.devices) body += deviceLine(device);
  if (state.first) appendSum(body, "first", *state.first);
  if (state.second) appendSum(body, "second", *state.second);
  std::string text = addFraming(body);
  if (text.size() > kMostFileBytes) throw std::invalid_argument("the file would be too large");
  return text;
}

}  // namespace bbp
