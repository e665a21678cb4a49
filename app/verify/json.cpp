#include "app/verify/json.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <array>
#include <ctime>
#include <optional>
#include <vector>

#include "app/cli/command.h"
#include "app/cli/json.h"
#include "bbp/arith/mersenne.h"
#include "bbp/devices/device_json.h"

namespace bbp::app {
namespace {

const char* keyword(verify::Status status) {
  constexpr std::array kKeywords{"match", "unfinished", "in_doubt", "differs"};
  return kKeywords.at(static_cast<std::size_t>(status));
}

const char* keyword(formats::Kind kind) {
  constexpr std::array kKeywords{"validation_file", "digit_lines", "digit_file",
                                 "result",          "table",       "ycd"};
  return kKeywords.at(static_cast<std::size_t>(kind));
}

Json textOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json runAsJson(const verify::Verdict& verdict, std::optional<std::size_t> index) {
  const Computed none;
  const Computed& run = index ? verdict.runs[*index] : none;
  const Result& result = run.result;
  return {{"method", result.digits ? Json(name(result.spec.method)) : Json()},
          {"formula", result.digits ? Json(name(result.spec.formula)) : Json()},
          {"self_check", valueOrNull(result.selfCheck)},
          {"verified", valueOrNull(result.verified)},
          {"confirmed", valueOrNull(run.confirmed)},
          {"seconds", result.computeSeconds}};
}

Json mismatchAsJson(const std::optional<Mismatch>& mismatch) {
  return {{"first_difference", mismatch ? Json(exact(mismatch->position)) : Json()},
          {"shift", mismatch && mismatch->shift != 0 ? Json(mismatch->shift) : Json()}};
}

Json rowAsJson(const verify::Verdict& verdict, std::size_t index) {
  const verify::Row& row = verdict.plan.rows[index];
  const verify::RowVerdict& found = verdict.rows[index];
  Json json = {{"position", exact(row.position)},
               {"radix", row.radix},
               {"origin", textOrNull(row.origin)},
               {"status", keyword(found.status)},
               {"claimed", row.digits},
               {"computed", valueOrNull(found.computed)}};
  json.update(mismatchAsJson(found.mismatch));
  json.update(runAsJson(verdict, found.run));
  return json;
}

Json hashAsJson(const verify::Verdict& verdict, std::size_t index) {
  const verify::HashedDigits& hashed = verdict.plan.hashes[index];
  const verify::HashVerdict& found = verdict.hashes[index];
  const verify::Location location = verdict.location.value_or(verify::Location{});
  Json json = {{"position", exact(hashed.first)},
               {"up_to", exact(hashed.last)},
               {"radix", hashed.radix},
               {"origin", textOrNull(hashed.stated ? hashed.stated->origin : "")},
               {"status", keyword(found.status)},
               {"modulus", exact(verdict.plan.modulus.value_or(kHashModulus))},
               {"claimed", exactOrNull(found.claimed)},
               {"computed", exactOrNull(found.computed)},
               {"seconds_to_locate", valueOrNull(location.secondsNeeded)}};
  json.update(mismatchAsJson(location.difference ? std::optional(location.difference->mismatch)
                                                 : std::nullopt));
  json.update(runAsJson(verdict, found.run));
  return json;
}

Json differenceAsJson(const std::optional<verify::Difference>& difference) {
  if (!difference) return nullptr;
  return {{"position", exact(difference->position)},
          {"claimed", difference->claimed},
          {"computed", difference->computed}};
}

Json deviceList(const std::vector<Computed>& runs) {
  Json list = Json::array();
  if (runs.empty()) return list;
  for (const WorkerReport& worker : runs.back().result.workers) list.push_back(deviceJson(worker));
  return list;
}

}  // namespace

std::string verdictJson(const verify::Verdict& verdict, double totalSeconds) {
  const verify::Plan& plan = verdict.plan;
  Json checks = Json::array();
  for (std::size_t i = 0; i < plan.rows.size(); ++i) checks.push_back(rowAsJson(verdict, i));
  Json hashes = Json::array();
  for (std::size_t i = 0; i < plan.hashes.size(); ++i) hashes.push_back(hashAsJson(verdict, i));
  const verify::Coverage coverage = verdict.coverage();
  const std::optional<verify::Difference> difference = verdict.firstDifference();
  const std::optional<std::size_t> mainHash = verdict.mainHash();
  return jsonLine(
      {{"schema", 1},
       {"version", release()},
       {"date", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
       {"file", plan.file},
       {"kind", keyword(plan.parsed.kind)},
       {"radix", verdict.radix()},
       {"verdict", keyword(verdict.status())},
       {"rounded", verdict.rounded},
       {"covered", {{"digits", exact(coverage.digits)}, {"all", coverage.all}}},
       {"lines", textOrNull(plan.parsed.lines)},
       {"first_difference", difference ? Json(exact(difference->mismatch.position)) : Json()},
       {"near_difference", differenceAsJson(difference)},
       {"modulus", exactOrNull(plan.modulus)},
       {"hash", exactOrNull(verdict.hexHash())},
       {"hash_check", mainHash ? hashes[*mainHash] : Json()},
       {"hash_checks", hashes},
       {"skipped", plan.skipped},
       {"decimal_claims_left", plan.decimalClaimsLeft},
       {"unchecked", plan.parsed.stated.unchecked},
       {"checks", checks},
       {"runs", verdict.runs.size()},
       {"devices", deviceList(verdict.runs)},
       {"seconds", totalSeconds}});
}

}  // namespace bbp::app
