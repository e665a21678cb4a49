#include "app/merge/shell_commands.h"

#include <fmt/format.h>

#include <filesystem>
#include <set>

namespace bbp::app {

std::string shellQuoted(std::string_view word) {
  constexpr std::string_view kSafe =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+./:,@";
  if (word.find_first_not_of(kSafe) == std::string_view::npos) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + '\'';
}

std::string sourcesOf(const StoredRun& run) {
  constexpr std::size_t kMostPaths = 8;
  std::set<std::string> paths(run.sources.begin(), run.sources.end());
  if (paths.size() > kMostPaths) {
    paths.clear();
    for (const StoredFile& file : run.files) {
      const std::string folder = std::filesystem::path(file.path).parent_path();
      paths.insert(folder.empty() ? "." : folder);
    }
  }
  std::string words;
  for (const std::string& path : paths) words += ' ' + shellQuoted(path);
  return words;
}

std::string runOptions(const StoredRun& run, int count) {
  if (run.hash) {
    return fmt::format("bbppi hash --up-to {} --count {} --formula {}", run.position - 1, count,
                       name(run.formula));
  }
  return fmt::format("bbppi --digit {} --count {} --method {} --formula {}", run.position, count,
                     name(run.method), name(run.formula));
}

std::string resumeCommand(const StoredRun& run, const StoredFile& file, std::string_view options) {
  // A file of a plan says all about itself.
  std::string command = (file.range ? "bbppi" : runOptions(run, file.count)).append(options);
  if (file.part) command += fmt::format(" --part {}/{}", file.part->index, file.part->count);
  if (file.auditingAll) command += " --audit 1";
  return command + " --checkpoint " + shellQuoted(file.path);
}

}  // namespace bbp::app
