#include "app/merge/missing_work_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <vector>

#include "app/merge/shell_commands.h"
#include "bbp/merge/missing_work.h"
#include "bbp/run/joined_run.h"

namespace bbp::app {
namespace {

constexpr std::size_t kMostCommands = 200;
constexpr std::uint32_t kMostPartsWithoutLoop = 100;

SumSpec specFor(const Collection& all, int count, bool second) {
  Request request = requestFor(all);
  request.count = count;
  return (second ? verifyingSum(request) : firstSum(request)).spec;
}

// The count sets the width, and a sum that was repeated wider needs a larger count than its file's.
int countGiving(const Collection& all, const SumSpec& spec, bool second) {
  int count = all.count;
  while (count < kMaxCount && specFor(all, count, second).width < spec.width) ++count;
  return count;
}

// --verify resumes both sums at once, but works only for a whole run.
std::vector<const char*> waysToResume(const CollectedFile& file) {
  if (!file.hasSecond) return {""};
  if (!file.hasFirst) return {" --second"};
  if (file.part || file.range) return {"", " --second"};
  return {" --verify"};
}

CollectedSum emptyFirstSum(const Collection& all) {
  return {specFor(all, all.count, false), {}, {}};
}

Json gapsOf(const CollectedSum& sum) {
  Json list = Json::array();
  for (const Range gap : RangeGraph(rangesOf(sum.pieces), wholeRange(sum.spec)).gaps()) {
    list.push_back(rangeObject(gap));
  }
  return list;
}

bool onlySecondSumRemains(const Collection& all, const Merged& merged) {
  const auto owesAudit = [](const CollectedFile& file) {
    return file.hasFirst && file.auditingAll;
  };
  return merged.evidence.first && std::ranges::none_of(all.files, owesAudit);
}

class MissingWorkReport {
 public:
  explicit MissingWorkReport(const Collection& all) : all_(&all), partCounts_(partCountsOf(all)) {
    for (std::size_t i = 0; i < all.files.size(); ++i) {
      if (all.files[i].auditingAll) resume(i);
    }
    if (!resumed_.empty()) causes_.emplace_back("an audit is still owed");
    addSum(all.first ? *all.first : emptyFirstSum(all), false);
    if (all.second) addSum(*all.second, true);
  }

  [[nodiscard]] std::string text() const {
    std::string text;
    for (const std::string& cause : causes_) text += cause + "; ";
    text += "run these commands, then merge again with their files:";
    for (const std::string& command : commands_) text += "\n  " + command;
    if (leftOut_ > 0) text += fmt::format("\nand more, for {} further gaps or files", leftOut_);
    return text;
  }

  [[nodiscard]] Json json() const {
    return {{"first", gapsOf(all_->first ? *all_->first : emptyFirstSum(*all_))},
            {"second", all_->second ? gapsOf(*all_->second) : Json()},
            {"audit_owed", std::ranges::any_of(all_->files, &CollectedFile::auditingAll)},
            {"commands", commands_},
            {"left_out", leftOut_}};
  }

 private:
  void addSum(const CollectedSum& sum, bool second) {
    const MissingWork missing = missingWorkOf(sum);
    if (missing.filesToResume.empty() && missing.gaps.empty()) return;
    causes_.push_back(fmt::format("the {} has gaps", second ? "verifying sum" : "sum"));
    if (missing.overlap) {
      causes_.push_back(fmt::format("its files overlap, so that {}:{} cannot be separated",
                                    missing.overlap->low, missing.overlap->high));
    }
    for (const std::size_t file : missing.filesToResume) resume(file);
    for (const Range gap : missing.gaps) {
      if (hasRoom()) fill(sum.spec, gap, second);
    }
  }

  void resume(std::size_t file) {
    if (!resumed_.insert(file).second || !hasRoom()) return;
    for (const char* way : waysToResume(all_->files[file])) {
      commands_.push_back(resumeCommand(*all_, all_->files[file], way));
    }
  }

  void fill(const SumSpec& spec, Range gap, bool second) {
    const std::string options =
        runOptions(*all_, countGiving(*all_, spec, second)) + (second ? " --second" : "");
    const std::string& neighbour = all_->files.front().path;
    const std::string file =
        shellQuoted(neighbour.substr(0, neighbour.rfind('/') + 1)) + (second ? "second-" : "");
    if (const std::optional<PartSpan> parts = partsFilling(spec, gap, partCounts_)) {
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

  const Collection* all_;
  std::vector<std::uint32_t> partCounts_;
  std::set<std::size_t> resumed_;
  std::vector<std::string> causes_;
  std::vector<std::string> commands_;
  std::size_t leftOut_ = 0;
};

}  // namespace

std::string describeWhatIsMissing(const Collection& all, const Merged& merged) {
  const std::string text = MissingWorkReport(all).text();
  return onlySecondSumRemains(all, merged) ? fmt::format("{}\n{}", text, kFirstSumIsFinished)
                                           : text;
}

Json missingOrNull(const Collection& all, const Merged& merged) {
  if (merged.certificate.complete || merged.conflict) return nullptr;
  return MissingWorkReport(all).json();
}

}  // namespace bbp::app
