#include "bbp/verify/verify.h"

#include <algorithm>
#include <exception>
#include <filesystem>
#include <stdexcept>

#include "bbp/util/time.h"
#include "bbp/verify/decimal_check.h"
#include "bbp/verify/formats/detect.h"
#include "bbp/verify/hex_check.h"
#include "bbp/verify/resources.h"
#include "bbp/verify/session.h"
#include "bbp/verify/stated_claims.h"
#include "bbp/verify/stored_runs.h"

namespace bbp::verify {
namespace {

formats::ParsedFile readFile(const std::string& file, const Options& options, std::uint64_t prime,
                             ExpectedResources& resources, const Listener& listener,
                             const std::stop_token& stop) {
  const Stopwatch clock;
  const std::optional<std::uint64_t> upTo = options.reading.upTo;
  formats::ReadOptions reading = options.reading;
  reading.modulus = prime;
  if (upTo) reading.upTo = *upTo + kDigitsPastLimit;
  std::uint64_t held = 0;
  reading.control.stop = stop;
  reading.control.progress = [&](std::uint64_t last) {
    held = last + 1 - std::min(last + 1, reading.from.value_or(1));
    if (listener.progress) listener.progress({clock.seconds(), held});
  };
  std::error_code ignored;
  const bool isPipe = file == "-" || is_other(std::filesystem::status(file, ignored));
  reading.requireRoom = [&](std::uint64_t count) {
    count = std::min(count, upTo.value_or(count));
    resources.requireRoom(count, std::min(held, count));
    if (!isPipe) resources.prepare(count);
  };
  return formats::readExpectedDigits(file, reading);
}

// A validation file's decimal claims need the verdict on the decimal digits.
bool waitsForOthers(const Verdict& verdict) {
  const Plan& plan = verdict.plan;
  const auto isDecimal = [](const auto& claim) { return claim.radix == 10; };
  return !plan.holdsDigits() &&
         (std::ranges::any_of(plan.rows, isDecimal) || std::ranges::any_of(plan.hashes, isDecimal));
}

void checkFile(Verdict& verdict, std::span<const Verdict> all, Session& session) {
  session.tell(verdict, {Finding::Kind::kBegun});
  try {
    if (!session.stopped()) {
      (verdict.plan.parsed.decimal ? checkDecimal : checkHex)(verdict, session);
    }
    if (!session.stopped()) {
      if (waitsForOthers(verdict)) checkDecimalClaims(verdict, all, session);
      requireDigitsUpToLimit(verdict, all, session.options());
      requireStatedLength(verdict, all, session.options());
    }
  } catch (const std::exception&) {
    if (session.listenerThrew()) throw;
    verdict.error = std::current_exception();
  }
  session.tell(verdict, {Finding::Kind::kEnded});
}

}  // namespace

std::vector<Verdict> readFiles(const std::vector<std::string>& files, const Options& options,
                               const Listener& listener, const std::stop_token& stop) {
  Context context{primeFor(options.common), files.size() == 1};
  ExpectedResources resources(options);
  std::vector<Verdict> verdicts;
  for (const std::string& file : files) {
    Verdict& verdict = verdicts.emplace_back(Verdict{{file}});
    try {
      verdict.plan.parsed = readFile(file, options, context.prime, resources, listener, stop);
    } catch (const std::runtime_error&) {
      verdict.error = std::current_exception();
    }
    if (const auto& digits = verdict.plan.parsed.decimal) {
      const std::uint64_t count = digits->size();
      context.decimalDigits =
          std::max(context.decimalDigits, std::min(count, options.reading.upTo.value_or(count)));
    }
  }
  for (Verdict& verdict : verdicts) {
    if (verdict.error) continue;
    try {
      const Plan& read = verdict.plan;
      verdict = Verdict::unfinished(planChecks(read.file, read.parsed, options, context));
    } catch (const std::runtime_error&) {
      verdict = {{verdict.plan.file}, std::current_exception()};
    }
  }
  for (Verdict& verdict : verdicts) {
    requireDigitsUpToLimit(verdict, verdicts, options);
    if (verdict.error) continue;
    for (const std::string& warning : verdict.plan.warnings) {
      listener.observer.warn(files.size() > 1 ? nameOf(verdict.plan) + ": " + warning : warning);
    }
    if (listener.observer.note) listener.observer.note(describePlan(verdict.plan));
  }
  return verdicts;
}

bool checkFiles(std::vector<Verdict>& verdicts, const Options& options, const Devices& devices,
                const Listener& listener, const std::stop_token& stop) {
  Session session(options, devices, listener, stop);
  for (const bool waited : {false, true}) {
    for (Verdict& verdict : verdicts) {
      if (!verdict.error && waitsForOthers(verdict) == waited)
        checkFile(verdict, verdicts, session);
    }
  }
  return !session.stopped();
}

}  // namespace bbp::verify
