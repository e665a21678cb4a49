#include "app/merge/missing_work_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <vector>

#include "app/merge/shell_commands.h"
#include "bbp/merge/missing_work.h"
#include "bbp/run/resume.h"

namespace bbp::app {
namespace {

constexpr std::size_t kMostCommands = 200;
constexpr std::size_t kMostCommandsShown = 10;
constexpr std::uint32_t kMostPartsWithoutLoop = 100;

// The count sets the width, and a sum that was repeated wider needs a larger count than its file's.
int countGiving(const StoredRun& run, const SumInFiles& sum) {
  Request request = requestOf(run);
  for (request.count = run.count; request.count < kMaxCount; ++request.count) {
    if ((sum.second ? verifyingSum : firstSum)(request).spec.width >= sum.spec.width) break;
  }
  return request.count;
}

// --verify resumes both sums at once, but works only for a whole run.
std::vector<const char*> waysToResume(const StoredFile& file) {
  if (!file.hasSecond) return {""};
  if (!file.hasFirst) return {" --second"};
  if (file.part || file.range) return {"", " --second"};
  return {" --verify"};
}

bool onlySecondSumRemains(const StoredRun& run) {
  const auto owesAudit = [](const StoredFile& file) { return file.hasFirst && file.auditOwed; };
  return run.evidence().first && std::ranges::none_of(run.files, owesAudit);
}

class MissingWorkReport {
 public:
  explicit MissingWorkReport(const StoredRun& run) : run_(&run), partCounts_(partCountsOf(run)) {
    for (std::size_t i = 0; i < run.files.size(); ++i) {
      if (run.files[i].auditOwed) resume(i);
    }
    if (!resumed_.empty()) causes_.emplace_back("an audit is still owed");
    for (const SumInFiles* sum : run.sums()) addSum(*sum);
  }

  [[nodiscard]] std::string text() const {
    std::string text;
    for (const std::string& cause : causes_) text += cause + "; ";
    text += "run these commands, then merge again with their files:";
    const std::size_t shown = std::min(commands_.size(), kMostCommandsShown);
    for (std::size_t i = 0; i < shown; ++i) text += "\n  " + commands_[i];
    if (const std::size_t more = commands_.size() - shown + leftOut_; more > 0) {
      text += fmt::format("\nand {} more: bbppi status --unfinished{} lists the files", more,
                          sourcesOf(*run_));
    }
    if (!lacksFiles_ || !partCounts_.empty()) return text;
    return text + "\nbbppi plan FOLDER --parts N cuts what is missing into N new files";
  }

  [[nodiscard]] Json json() const {
    return {{"first", gapsOrNull(run_->first)},
            {"second", gapsOrNull(run_->second)},
            {"audit_owed", run_->auditOwed()},
            {"commands", commands_},
            {"left_out", leftOut_}};
  }

 private:
  void addSum(const SumInFiles& sum) {
    const MissingWork missing = missingWorkOf(sum);
    if (missing.filesToResume.empty() && missing.gaps.empty()) return;
    causes_.push_back(fmt::format("the {} has gaps", sum.second ? "verifying sum" : "sum"));
    if (missing.overlap) {
      causes_.push_back(fmt::format("its files overlap, so that {}:{} cannot be separated",
                                    missing.overlap->low, missing.overlap->high));
    }
    for (const std::size_t file : missing.filesToResume) resume(file);
    lacksFiles_ = lacksFiles_ || !missing.gaps.empty();
    for (const Range gap : missing.gaps) {
      if (hasRoom()) fill(sum, gap);
    }
  }

  void resume(std::size_t file) {
    if (!resumed_.insert(file).second || !hasRoom()) return;
    for (const char* way : waysToResume(run_->files[file])) {
      commands_.push_back(resumeCommand(*run_, run_->files[file], way));
    }
  }

  void fill(const SumInFiles& sum, Range gap) {
    const std::string options =
        runOptions(*run_, countGiving(*run_, sum)) + (sum.second ? " --second" : "");
    const std::string& neighbour = run_->files.front().path;
    const std::string file =
        shellQuoted(neighbour.substr(0, neighbour.rfind('/') + 1)) + (sum.second ? "second-" : "");
    if (const std::optional<PartSpan> parts = partsFilling(sum.spec, gap, partCounts_)) {
      addParts(options, file, *parts);
    } else {
      commands_.push_back(fmt::format("{0} --range {2}:{3} --checkpoint {1}range-{2}-{3}.ckpt",
                                      options, file, gap.low, gap.high));
    }
  }

  void addParts(const std::string& options, const std::string& file, PartSpan parts) {
    const auto command = [&](const std::string& index) {
      return fmt::format("{0} --part {2}/{3} --checkpoint {1}part-{2}-of-{3}.ckpt", options, file,
                         index, parts.count);
    };
    if (parts.last - parts.first >= kMostPartsWithoutLoop) {
      commands_.push_back(fmt::format("for i in $(seq {} {}); do {}; done", parts.first, parts.last,
                                      command("$i")));
      return;
    }
    for (std::uint32_t i = parts.first; i <= parts.last; ++i) {
      commands_.push_back(command(std::to_string(i)));
    }
  }

  // Counts a command as left out if there is no room for it.
  bool hasRoom() {
    if (commands_.size() < kMostCommands) return true;
    ++leftOut_;
    return false;
  }

  const StoredRun* run_;
  std::vector<std::uint32_t> partCounts_;
  std::set<std::size_t> resumed_;
  std::vector<std::string> causes_;
  std::vector<std::string> commands_;
  std::size_t leftOut_ = 0;
  bool lacksFiles_ = false;
};

}  // namespace

std::string describeWhatIsMissing(const StoredRun& run) {
  std::string text = MissingWorkReport(run).text();
  if (!onlySecondSumRemains(run)) return text;
  return text +
         "\nthe first sum is finished: bbppi merge --first-only prints its result, unverified";
}

Json gapsOrNull(const std::optional<SumInFiles>& sum) {
  if (!sum) return nullptr;
  Json list = Json::array();
  for (const Range gap : sum->gaps) list.push_back(rangeObject(gap));
  return list;
}

Json missingOrNull(const StoredRun& run) {
  if (run.finished() || run.conflict()) return nullptr;
  return MissingWorkReport(run).json();
}

}  // namespace bbp::app
