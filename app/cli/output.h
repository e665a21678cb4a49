// Results and messages. Failing to write a result is an error; failing to write a message is not.
#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

#include "bbp/util/error.h"
#include "bbp/util/file.h"

namespace bbp::app {

// Call before any file is opened. Throws if standard output is closed, since the next file would
// take its place, and makes a broken pipe or a limit on file size a failed write instead of a
// fatal signal.
void prepareStandardOutput();

// Throws std::system_error unless all of `text` reached standard output.
void writeResult(std::string_view text);

// The same, but if the result is `wrong` a failed write is only a message, so the exit code
// stays 3.
void writeVerdict(std::string_view text, bool wrong);

// One line with the program's name, in one write, so that those of several ranks do not mix.
void writeMessage(std::ostream& stream, std::string_view message);

void writeWarning(const std::string& text);

// A file for the result of a long command. Failures are std::runtime_error.
class OutputFile {
 public:
  // Throws at once if the file cannot be written, or is there and of another kind. It leaves
  // an existing file as it is.
  OutputFile(const std::string& path, FileKind kind);

  // Replaces a regular file atomically. A device or a pipe is just written to.
  void write(std::string_view text) const;

  // False for a device or a pipe, where a second write would follow the first.
  [[nodiscard]] bool canBeReplaced() const { return !isSpecial_; }

 private:
  void check() const;

  std::string path_;
  FileKind kind_;
  bool isSpecial_;
};

}  // namespace bbp::app
