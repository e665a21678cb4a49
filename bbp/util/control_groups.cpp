#include "bbp/util/control_groups.h"

#include <fmt/format.h>

#include <fstream>
#include <string>

namespace bbp {

std::vector<std::filesystem::path> controlGroups(std::string_view controller,
                                                 const std::filesystem::path& root) {
  const std::string wanted = fmt::format(",{},", controller);
  std::vector<std::filesystem::path> folders;
  std::ifstream groups(root / "proc/self/cgroup");
  std::string id;
  std::string controllers;  // none in version 2
  std::string group;
  while (std::getline(groups, id, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, group)) {
    if (!controllers.empty() &&
        fmt::format(",{},", controllers).find(wanted) == std::string::npos) {
      continue;
    }
    // In a container the mount itself may be the process's group.
    folders.push_back(root / "sys/fs/cgroup" / controllers);
    for (const std::filesystem::path& step : std::filesystem::path(group).relative_path()) {
      folders.push_back(folders.back() / step);
    }
  }
  return folders;
}

}  // namespace bbp
