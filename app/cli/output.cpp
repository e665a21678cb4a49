#include "app/cli/output.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <ostream>
#include <stdexcept>
#include <system_error>

#include "bbp/checkpoint/files.h"

namespace bbp::app {
namespace {

[[noreturn]] void throwWriteError() {
  throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

}  // namespace

void prepareStandardOutput() {
  if (fcntl(STDOUT_FILENO, F_GETFD) == -1) throwWriteError();
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void writeResult(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) throwWriteError();
  if (std::fflush(stdout) != 0) throwWriteError();
}

void writeVerdict(std::string_view text, bool wrong) {
  try {
    writeResult(text);
  } catch (const std::system_error& error) {
    if (!wrong) throw;
    writeMessage(std::cerr, error.what());
  }
}

void writeMessage(std::ostream& stream, std::string_view message) {
  stream << fmt::format("bbppi: {}\n", message) << std::flush;
}

void writeWarning(const std::string& text) { writeMessage(std::cerr, "warning: " + text); }

OutputFile::OutputFile(const std::string& path, FileKind kind) : kind_(kind) {
  std::error_code ignored;  // checkReplaceable reports it
  const std::filesystem::file_status status = std::filesystem::status(path, ignored);
  if (std::filesystem::is_directory(status)) {
    throw std::system_error(std::make_error_code(std::errc::is_a_directory),
                            "cannot write " + path);
  }
  isSpecial_ = std::filesystem::is_other(status);
  path_ = isSpecial_ ? path : followLinks(path);
  if (!isSpecial_) check();
}

void OutputFile::check() const {
  if (isTransient(path_) || path_.ends_with(kPreviousEnding)) {
    throw std::runtime_error(path_ + " is named like the side file of a checkpoint");
  }
  refuseForeignFile(path_, kind_);
  checkReplaceable(path_, kind_);
}

void OutputFile::write(std::string_view text) const {
  if (!isSpecial_) {
    check();
    return replaceFile(path_, text);
  }
  std::ofstream stream(path_);
  if (!(stream << text << std::flush)) throwCannotWrite(path_);
}

}  // namespace bbp::app
