// Readers for the values of options. Each throws a UsageError that quotes the text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bbp/devices/placement.h"
#include "bbp/exact/share.h"
#include "bbp/plan/parts.h"
#include "bbp/series/sum_spec.h"
#include "bbp/util/number.h"

namespace bbp::app {

std::uint64_t parsePosition(std::string_view text);
int parseCount(std::string_view text);
int parseWindowCount(std::string_view text);
std::uint64_t parseSeed(std::string_view text);
int parseThreads(std::string_view text);

// A:B, with A < B.
Range parseRange(std::string_view text);

// I/N, with 1 <= I <= N <= kMaxParts.
Part parsePart(std::string_view text);

std::uint32_t parsePartCount(std::string_view text);

// The last position of a hash.
std::uint64_t parseHashLength(std::string_view text);

// From 0 to 1.
double parseFraction(std::string_view text);

std::string parseFileName(std::string_view text);

// The value of all of `text`, like 0.25 or 1e-3, if it is a finite number. It does not throw.
std::optional<double> decimalIn(std::string_view text);

// Empty words are kept.
std::vector<std::string_view> splitAtCommas(std::string_view text);

// Distinct device numbers, between commas.
std::vector<int> parseGpus(std::string_view text);

// Up to kMaxCount hex digits in either case, perhaps in groups. The result is upper case, in one.
std::string parseHexDigits(std::string_view text);

// HEX:ERROR[:HASH], a fixed-point fraction, its error bound and perhaps its whole part.
Share parseTwinOffset(std::string_view text);

Method parseMethod(std::string_view text);
Formula parseFormula(std::string_view text);
Arithmetic parseArithmetic(std::string_view text);
BackendChoice parseBackend(std::string_view text);

// In seconds, above 0. It reads 90, 0.5s, 10m, 2h, 3d, 1:30:00 and 2-12:00:00.
double parseDuration(std::string_view text);

}  // namespace bbp::app
