// Runs the checker on a CPU thread whose runs a test can watch and spoil.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "app/verify/report.h"
#include "bbp/cpu/cpu_backend.h"
#include "bbp/run/run.h"
#include "bbp/verify/verify.h"
#include "tests/support/scratch_folder.h"

namespace bbp::app {

// Only the one that a check uses, and as a faulty device would.
inline void spoilHashes(Result& result) {
  if (result.drawnHash) {
    result.drawnHash = result.share.drawn.value().value = 1;
  } else {
    result.hash = result.share.hash = 1;
  }
}

class Checking : public testing::Test {
 protected:
  using Status = verify::Status;

  // These return what the command would print, with the errors.
  std::string check(const std::string& content) { return checkAll({content}); }

  std::string checkAll(const std::vector<std::string>& contents) {
    const test::ScratchFolder folder;
    std::vector<std::string> files;
    for (const std::string& content : contents) {
      files.push_back(folder.file(std::to_string(files.size())));
      test::writeFile(files.back(), content);
    }
    verdicts_ = verify::readFiles(files, options_);
    return finish();
  }

  std::string checkWith(const formats::ReadOptions& reading, const std::string& content) {
    options_.reading = reading;
    std::string text = check(content);
    options_.reading = {};
    return text;
  }

  std::string finish() {
    requests_.clear();
    std::string text;
    const auto print = [&](const verify::Verdict& verdict, verify::Finding finding) {
      text += findingLines(verdict, finding);
    };
    verify::checkFiles(verdicts_, options_, {[this](const Request& next) { return run(next); }},
                       {.found = print});
    status_ = Status::kMatch;
    for (const verify::Verdict& verdict : verdicts_) {
      status_ = std::max(status_, verdict.status());
      try {
        if (verdict.error) std::rethrow_exception(verdict.error);
      } catch (const std::exception& error) {
        text += fmt::format("error: {}\n", error.what());
      }
    }
    return text;
  }

  Result run(const Request& request) {
    requests_.push_back(request);
    std::vector<std::unique_ptr<Backend>> backends;
    backends.push_back(makeCpuBackend(1));
    Result result = runLocally(request, std::move(backends));
    result.computeSeconds = secondsOfRun_;
    if (spoil_) spoil_(request, result);
    return result;
  }

  void expectRight(const std::string& text) const { EXPECT_EQ(status_, Status::kMatch) << text; }

  void expectWrongAt(std::size_t position, const std::string& text) const {
    EXPECT_EQ(status_, Status::kDiffers);
    EXPECT_THAT(text, testing::HasSubstr(fmt::format("DIFFERS at position {}:", position)));
    EXPECT_EQ(text.find("DIFFERS at"), text.rfind("DIFFERS at")) << text;
  }

  void expectRefusal(const std::string& cause, const std::string& text) const {
    EXPECT_EQ(status_, Status::kUnfinished) << text;
    EXPECT_THAT(text, testing::HasSubstr(cause));
    EXPECT_THAT(text, testing::Not(testing::HasSubstr("DIFFERS")));
  }

  [[nodiscard]] auto storedFiles() const {
    return std::distance(std::filesystem::directory_iterator(store_.file("")), {});
  }

  verify::Options options_;
  double secondsOfRun_ = 0.01;
  std::function<void(const Request&, Result&)> spoil_;
  std::vector<Request> requests_;
  std::vector<verify::Verdict> verdicts_;
  Status status_{};
  test::ScratchFolder store_;
};

}  // namespace bbp::app
